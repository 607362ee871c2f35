<script setup lang="ts">
import { readArtifact } from '@shared/api/paging';
import type { Task } from '@shared/domain/task';
import { FileX } from '@lucide/vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { type Broker, useFetched } from '../connection/fetched';
import DiffEditor from './DiffEditor.vue';
import { loadMonaco } from './load-monaco';

const { task, path } = defineProps<{ task: Task; path: string }>();

async function readText(broker: Broker, artifact: string | null): Promise<string> {
  if (artifact === null) return '';
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of readArtifact(broker, task.id, artifact)) chunks.push(chunk as Uint8Array<ArrayBuffer>);
  return new Blob(chunks).text();
}

const file = useFetched(
  async (broker) => {
    const asked = path;
    const [sides, monaco] = await Promise.all([
      broker.call('tasks.fileSides', { taskId: task.id, path }),
      loadMonaco(),
    ]);
    const [before, after, language] = await Promise.all([
      readText(broker, sides.before),
      readText(broker, sides.after),
      monaco.loadLanguage(asked),
    ]);
    const looksUnchanged =
      sides.before !== null &&
      sides.after !== null &&
      before.replaceAll('\r\n', '\n') === after.replaceAll('\r\n', '\n');
    return {
      notShown: looksUnchanged ? ('sameText' as const) : sides.notShown,
      diff: { monaco, path: asked, language, before, after },
    };
  },
  () => path,
  () => task.tree,
);
</script>

<template>
  <UiResource v-slot="{ value: { notShown, diff } }" :of="file">
    <UiEmpty
      v-if="notShown"
      :icon="FileX"
      :title="t(`changes.notShown.${notShown}`)"
      :hint="t('changes.notShownHint')"
    />
    <DiffEditor v-else v-bind="diff" role="region" :aria-label="t('changes.diffOf', { path: diff.path })" />
  </UiResource>
</template>
