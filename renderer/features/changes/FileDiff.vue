<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { FileX } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import SensitiveCover from '../code/SensitiveCover.vue';
import { readText } from '../connection/artifacts';
import { useFetched } from '../connection/fetched';
import { followTheme } from '../history/texts';
import type { Choices } from './choices';
import DiffEditor from './DiffEditor.vue';
import { hunkAt } from './hunks';
import { loadMonaco } from './load-monaco';
import ReviewLayer from './ReviewLayer.vue';
import { useChangeView } from './store';
import WholeFile from './WholeFile.vue';

const { task, path } = defineProps<{ task: Task; path: string; choices: Choices }>();
const view = useChangeView();

const file = useFetched(
  async (broker) => {
    const asked = { taskId: task.id, path };
    const [sides, monaco] = await Promise.all([broker.call('tasks.fileSides', asked), loadMonaco()]);
    const [before, after] = await Promise.all([
      readText(broker, task.id, sides.before),
      readText(broker, task.id, sides.after),
    ]);
    const isSameText = before?.replaceAll('\r\n', '\n') === after?.replaceAll('\r\n', '\n');
    const notShown = sides.notShown ?? (isSameText ? ('sameText' as const) : null);
    return { notShown, monaco, shownPath: asked.path, before, after };
  },
  () => path,
  () => task.tree,
);

// The last file stays on show while the next one loads.
const change = computed(() => task.changes.find((each) => each.path === file.value?.shownPath));
const hasFindingOutsideHunks = computed(() =>
  task.review?.findings.some((finding) => finding.path === change.value?.path && !hunkAt(change.value, finding.line)),
);

followTheme(() => file.value?.monaco);
</script>

<template>
  <UiResource v-slot="{ value: { notShown, monaco, shownPath, before, after } }" :of="file">
    <UiEmpty
      v-if="notShown"
      :icon="FileX"
      :title="t(`changes.notShown.${notShown}`)"
      :hint="t('changes.notShownHint')"
    />
    <SensitiveCover v-else :project-id="task.projectId" :path="shownPath" :from="change?.from">
      <section class="file-diff" :aria-label="t('changes.diffOf', { path: shownPath })">
        <DiffEditor
          v-if="before !== null && after !== null"
          v-slot="{ viewer, changedLines }"
          :monaco
          :path="shownPath"
          :before
          :after
          :ignore-whitespace="view.ignoreWhitespace"
          :unfolded="view.ignoreWhitespace || hasFindingOutsideHunks"
        >
          <ReviewLayer v-if="change" :task :change :choices :viewer :changed-lines />
        </DiffEditor>
        <WholeFile
          v-else
          v-slot="{ viewer }"
          :monaco
          :path="shownPath"
          :text="after ?? before ?? ''"
          :side="after === null ? 'before' : 'after'"
          ><ReviewLayer v-if="change" :task :change :choices :viewer
        /></WholeFile>
      </section>
    </SensitiveCover>
  </UiResource>
</template>

<style>
.file-diff {
  flex: 1;
  min-height: 0;
  overflow: hidden;

  & > div {
    height: 100%;
  }

  & .monaco-editor .diff-hidden-lines {
    font-family: var(--font-text);
    font-size: var(--text-sm);
  }
}
</style>
