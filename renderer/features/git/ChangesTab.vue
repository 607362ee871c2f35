<script setup lang="ts">
import { CircleCheck, FileDiff, Minus, Plus, Undo2 } from '@lucide/vue';
import { computed, ref, shallowRef, watch } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiSplit from '../../ui/UiSplit.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useCommands } from '../commands/registry';
import { type FileRow, type Group, groupFiles, groups } from './change-rows';
import ChangeMark from './ChangeMark.vue';
import CommitBox from './CommitBox.vue';
import { useDesk } from './desk';
import DiffPane from './DiffPane.vue';
import FileName from './FileName.vue';
import GroupHeading from './GroupHeading.vue';

const MAX_NAMED_FILES = 5;

const desk = useDesk();
const { projectId, status, isWritable } = desk;
const route = useRoute();
const folded = ref<Partial<Record<Group, boolean>>>({});
const wanted = shallowRef<{ path: string; group?: Group }>();
/** A second press, before the list has caught up, would name a file that has moved. */
const moving = new Set<string>();

const files = computed(() => status.value?.files ?? []);
const grouped = computed(() => groupFiles(files.value));
const rows = computed(() =>
  ([] as (FileRow | { key: string; group: Group })[]).concat(
    ...groups.flatMap((group) =>
      grouped.value[group].length > 0 ? [[{ key: group, group }], folded.value[group] ? [] : grouped.value[group]] : [],
    ),
  ),
);
const chosen = computed(() => {
  const { path, group } = wanted.value ?? {};
  const found = [group ?? 'unstaged', ...groups].map((name) => grouped.value[name].find((row) => row.path === path));
  return found.find(Boolean) ?? groups.map((name) => grouped.value[name][0]).find(Boolean);
});

watch(
  () => route.query.file,
  (path) => typeof path === 'string' && (wanted.value = { path }),
  { immediate: true },
);
watch(
  () => status.loading,
  (isLoading) => isLoading || moving.clear(),
);

function move(group: Group, path?: string): Promise<void> | undefined {
  const key = `${group}/${path}`;
  if (moving.has(key) || !isWritable.value) return;
  moving.add(key);
  const request = { projectId, paths: path === undefined ? undefined : [path] };
  return desk.act(async (broker) => {
    try {
      if (group === 'staged') return await broker.call('git.unstage', request);
      const { leftOut } = await broker.call('git.stage', request);
      if (leftOut.length === 0) return null;
      const names = leftOut.slice(0, MAX_NAMED_FILES).join(', ') + (leftOut.length > MAX_NAMED_FILES ? ', …' : '');
      return { text: t('git.leftOut', { names }), isWarning: true };
    } catch (error) {
      moving.delete(key);
      throw error;
    }
  });
}

const canDiscard = ({ group, change }: FileRow): boolean =>
  group === 'unstaged' && ['untracked', 'modified', 'deleted'].includes(change);
const discard = ({ path, change }: FileRow): void =>
  desk.confirm({ kind: change === 'untracked' ? 'clean' : 'discard', paths: [path] });
const moveLabel = (group: Group): string => t(`git.move.${group}`);

useCommands(() => {
  const row = chosen.value;
  if (!isWritable.value || !row) return [];
  const has = (group: Group): boolean => grouped.value[group].length > 0;
  return [
    has('unstaged') && {
      id: 'git.stageAll',
      group: 'Git',
      title: t('git.moveAll.unstaged'),
      keys: 'Mod+Alt+A',
      run: () => move('unstaged'),
    },
    has('staged') && { id: 'git.unstageAll', group: 'Git', title: t('git.moveAll.staged'), run: () => move('staged') },
    {
      id: 'git.toggleStaged',
      group: 'Git',
      title: t('git.toggleStaged'),
      keys: 'Mod+Alt+S',
      run: () => move(row.group, row.path),
    },
    canDiscard(row) && { id: 'git.discard', group: 'Git', title: t('git.discardChosen'), run: () => discard(row) },
    !!status.value?.counts.unstaged && {
      id: 'git.discardAll',
      group: 'Git',
      title: t('git.discardAll'),
      run: () => desk.confirm({ kind: 'discard' }),
    },
  ];
});
</script>

<template>
  <UiSplit name="git.changes" :initial="33" :min="24" :max="60">
    <template #first>
      <div class="fill">
        <CommitBox />
        <UiEmpty v-if="rows.length === 0" :icon="CircleCheck" :title="t('git.clean')" />
        <UiVirtualList
          v-else
          v-slot="{ item }"
          class="git-list"
          :items="rows"
          :row-height="28"
          :key-of="({ key }) => key"
          :label="t('git.files')"
        >
          <div v-if="'path' in item" class="row git-row">
            <button
              type="button"
              class="row"
              :aria-current="item === chosen"
              @click="wanted = item"
              @focus="wanted = item"
              @keydown.space.prevent="move(item.group, item.path)"
            >
              <ChangeMark :change="item.change" /><FileName :path="item.path" :from="item.from" />
            </button>
            <template v-if="isWritable">
              <UiButton
                v-if="canDiscard(item)"
                class="on-demand"
                variant="quiet"
                :icon="Undo2"
                :label="t('git.discardFile', { path: item.path })"
                @click="discard(item)"
              />
              <UiButton
                class="on-demand"
                variant="quiet"
                :icon="item.group === 'staged' ? Minus : Plus"
                :label="t(`git.moveFile.${item.group}`, { path: item.path })"
                @click="move(item.group, item.path)"
              />
            </template>
          </div>
          <GroupHeading
            v-else
            v-model="folded[item.group]"
            :label="t(`git.groups.${item.group}`)"
            :count="grouped[item.group].length"
          >
            <template v-if="isWritable && item.group !== 'conflicted'">
              <UiButton
                v-if="item.group === 'unstaged' && status.value?.counts.unstaged"
                variant="quiet"
                :icon="Undo2"
                :label="t('git.discardAll')"
                @click="desk.confirm({ kind: 'discard' })"
              />
              <UiButton
                variant="quiet"
                :icon="item.group === 'staged' ? Minus : Plus"
                :label="t(`git.moveAll.${item.group}`)"
                @click="move(item.group)"
              />
            </template>
          </GroupHeading>
        </UiVirtualList>
      </div>
    </template>
    <template #second>
      <DiffPane
        v-if="chosen"
        :of="chosen.group === 'staged' ? 'staged' : 'unstaged'"
        :path="chosen.path"
        :from="chosen.from"
        :change="chosen.change"
      >
        <UiButton
          v-if="isWritable"
          :icon="chosen.group === 'staged' ? Minus : Plus"
          @click="move(chosen.group, chosen.path)"
          >{{ moveLabel(chosen.group) }}</UiButton
        >
      </DiffPane>
      <UiEmpty v-else :icon="FileDiff" :title="t('git.noDiff')" :hint="t('git.noDiffHint')" />
    </template>
  </UiSplit>
</template>
