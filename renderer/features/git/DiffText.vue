<script setup lang="ts">
import { allPages } from '@shared/api/git-paging';
import { FileX } from '@lucide/vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import DiffEditor from '../changes/DiffEditor.vue';
import { loadMonaco, type Monaco } from '../changes/load-monaco';
import WholeFile from '../changes/WholeFile.vue';
import type { Broker } from '../connection/fetched';
import { followTheme } from '../history/texts';
import { useDesk } from './desk';
import { useLiveGit } from './live';

interface Shown {
  monaco: Monaco;
  path: string;
  stamp: string;
  before: string | null;
  after: string | null;
  notShown: string | null;
}

const {
  of,
  path,
  from = undefined,
  reveals,
} = defineProps<{ of: string; path: string; from?: string; reveals: boolean }>();
const { projectId } = useDesk();
let last: Shown | undefined;

async function load(broker: Broker): Promise<Shown> {
  const asked = { projectId, of, path, from };
  const [first, monaco] = await Promise.all([
    broker.call(reveals ? 'git.revealDiff' : 'git.diff', asked),
    loadMonaco(),
  ]);
  if (last?.stamp === first.stamp && last.path === asked.path) return last;
  const pages = await allPages(first, (cursor) => broker.call('git.diffPage', { projectId, cursor }));
  const [before = null, after = null] = (['before', 'after'] as const).map((side) =>
    first[side] === null ? null : pages.map((page) => page[side]).join(''),
  );
  const isSameText = before?.replaceAll('\r\n', '\n') === after?.replaceAll('\r\n', '\n');
  const cause = first.notShown ?? (isSameText ? 'sameText' : null);
  const notShown = cause && t(cause === 'repository' ? 'git.otherRepository' : `changes.notShown.${cause}`);
  return (last = { monaco, path: asked.path, stamp: first.stamp, before, after, notShown });
}

// A commit never changes, and each look at a sensitive file goes on record.
const file = useLiveGit(
  load,
  () => [of, path, from].join('\0'),
  () => !reveals && of.endsWith('staged'),
);

followTheme(() => file.value?.monaco);
</script>

<template>
  <UiResource v-slot="{ value: { notShown, monaco, path: shownPath, before, after } }" :of="file">
    <UiEmpty v-if="notShown" :icon="FileX" :title="notShown" />
    <section v-else class="file-diff" :aria-label="t('changes.diffOf', { path: shownPath })">
      <DiffEditor v-if="before !== null && after !== null" :monaco :path="shownPath" :before :after />
      <WholeFile
        v-else
        :monaco
        :path="shownPath"
        :text="after ?? before ?? ''"
        :side="after === null ? 'before' : 'after'"
      />
    </section>
  </UiResource>
</template>
