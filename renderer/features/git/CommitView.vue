<script setup lang="ts">
import { allPages } from '@shared/api/git-paging';
import { Copy, FileDiff, GitBranchPlus, RotateCcw } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { formatDate } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiMenu from '../../ui/UiMenu.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { copyPath } from '../../ui/reveal';
import LineCounts from '../changes/LineCounts.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import ChangeMark from './ChangeMark.vue';
import { shortId, useDesk } from './desk';
import DiffPane from './DiffPane.vue';
import FileName from './FileName.vue';
import { refTones } from './history';

const ROW_PX = 26;
/** Half a row more, which shows that the list goes on. */
const ROWS_IN_SIGHT = 4.5;

/** `onlyFiles` is for a commit that merely holds kept files, and is no place for a branch. */
const { id, onlyFiles } = defineProps<{ id: string; onlyFiles?: boolean }>();
const desk = useDesk();
const { projectId } = desk;
const wanted = ref<string>();

const details = useFetched(
  async (broker) => {
    const first = await broker.call('git.show', { projectId, commit: id });
    const pages = await allPages(first, (cursor) => broker.call('git.show', { projectId, commit: first.id, cursor }));
    return { ...first, files: pages.flatMap(({ files }) => files) };
  },
  () => id,
);
const chosen = computed(
  () => details.value?.files.find(({ path }) => path === wanted.value) ?? details.value?.files[0],
);
const copy = (): void => copyPath(details.value?.id ?? id);
const items = computed(() => {
  const [target, disabled] = [details.value?.id ?? id, !desk.isWritable.value || onlyFiles];
  return [
    {
      id: 'branchHere',
      icon: GitBranchPlus,
      label: t('git.history.branchHere'),
      hint: t('git.menu.newBranch.hint'),
      disabled,
      choose: () => (desk.dialog.value = { kind: 'newBranch', from: target }),
    },
    {
      id: 'resetHere',
      icon: RotateCcw,
      label: t('git.history.resetHere'),
      hint: t('git.menu.reset.hint'),
      disabled,
      choose: () => desk.confirm({ kind: 'reset', target }),
    },
  ];
});

useCommands(() => [
  { id: 'git.copyCommit', group: 'Git', title: t('git.history.copy'), run: copy },
  ...items.value.map(
    (item) => !item.disabled && { id: `git.${item.id}`, group: 'Git', title: item.label, run: item.choose },
  ),
]);
</script>

<template>
  <UiResource v-slot="{ value: commit }" :of="details">
    <section class="fill" :aria-label="t('git.history.details')">
      <div v-if="!onlyFiles" class="stack tight fixed head">
        <div class="row">
          <h2 class="grow verbatim">{{ commit.subject }}</h2>
          <UiButton variant="quiet" :icon="Copy" :title="t('git.history.copy')" @click="copy"
            ><code>{{ shortId(commit.id) }}</code></UiButton
          >
          <UiMenu :label="t('git.history.actions')" :items />
        </div>
        <p class="muted small">
          <span :title="commit.email">{{ commit.author }}</span> · {{ formatDate(commit.time) }} ·
          <template v-if="commit.committer">{{ t('git.history.committedBy', { name: commit.committer }) }} · </template>
          {{ t('common.files', { count: commit.files.length }) }}
          <template v-if="commit.parents.length > 1">
            · {{ t('git.history.againstFirst', { id: shortId(commit.parents[0] ?? '') }) }}</template
          >
        </p>
        <p v-if="commit.refs.length" class="row wrap">
          <UiBadge v-for="{ kind, name } in commit.refs" :key="kind + name" :tone="refTones[kind]">{{ name }}</UiBadge>
        </p>
        <p v-if="commit.body" class="verbatim body" tabindex="0">{{ commit.body }}</p>
      </div>
      <template v-if="chosen">
        <div
          v-if="commit.files.length > 1"
          class="stack fixed files"
          :style="{ height: `${Math.min(commit.files.length, ROWS_IN_SIGHT) * ROW_PX + 9}px` }"
        >
          <UiVirtualList
            :key="commit.id"
            v-slot="{ item }"
            class="git-list"
            :items="commit.files"
            :row-height="ROW_PX"
            :key-of="({ path }) => path"
            :label="t('git.history.files')"
          >
            <div class="row git-row">
              <button
                type="button"
                class="row"
                :aria-current="item === chosen"
                @click="wanted = item.path"
                @focus="wanted = item.path"
              >
                <ChangeMark :change="item.change" /><FileName :path="item.path" :from="item.from" />
                <span v-if="item.additions === null" class="muted small">{{ t('changes.binary') }}</span>
                <LineCounts v-else :additions="item.additions" :deletions="item.deletions ?? 0" />
              </button>
            </div>
          </UiVirtualList>
        </div>
        <DiffPane :of="commit.id" :path="chosen.path" :from="chosen.from" :change="chosen.change" />
      </template>
      <UiEmpty v-else :icon="FileDiff" :title="t('git.history.noFiles')" />
    </section>
  </UiResource>
</template>

<style scoped>
.head {
  padding: 6px 8px 10px 16px;
  border-bottom: 1px solid var(--border);
}

.body {
  max-height: 98px;
  margin-top: 4px;
  overflow: auto;
  scrollbar-width: thin;
}

.files {
  border-bottom: 1px solid var(--border);
}
</style>
