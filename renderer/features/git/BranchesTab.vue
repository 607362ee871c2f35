<script setup lang="ts">
import { allItems } from '@shared/api/git-paging';
import type { GitRef } from '@shared/domain/git';
import { Check, Cloud, GitBranch, GitBranchPlus, GitPullRequestArrow, Search, Tag, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useCommands } from '../commands/registry';
import { useDesk } from './desk';
import GroupHeading from './GroupHeading.vue';
import { useLiveGit } from './live';

type Kind = GitRef['kind'];
type Row = GitRef | { kind: Kind; count: number };

/** The newest. The palette's filter must stay quick. */
const MAX_OFFERED = 30;
const icons = { branch: GitBranch, remote: Cloud, tag: Tag };
const folders = { branch: 'heads', remote: 'remotes', tag: 'tags' };

const desk = useDesk();
const { projectId, status, dialog, job, isWritable } = desk;
const filter = ref('');
const folded = ref<Partial<Record<Kind, boolean>>>({});
const refs = useLiveGit(
  (broker) => allItems((cursor) => broker.call('git.refs', { projectId, cursor })),
  () => projectId,
);

const rows = computed(() => {
  const words = filter.value.trim().toLowerCase();
  return (['branch', 'remote', 'tag'] as const).flatMap((kind): Row[] => {
    const own = (refs.value ?? []).filter((one) => one.kind === kind && one.name.toLowerCase().includes(words));
    own.sort((one, other) => Number(other.current) - Number(one.current));
    return own.length === 0 ? [] : [{ kind, count: own.length }, ...(folded.value[kind] ? [] : own)];
  });
});
const isFree = computed(() => isWritable.value && !job.value);
/** A branch and a tag can have the same name. */
const fullName = ({ kind, name }: GitRef): string => `refs/${folders[kind]}/${name}`;
const followed = computed(() => new Set(refs.value?.map(({ upstream }) => upstream)));
const canSwitch = ({ kind, name, worktree }: GitRef): boolean =>
  kind === 'remote' ? !followed.value.has(name) : kind === 'branch' && !worktree;
const canDelete = ({ kind, worktree }: GitRef): boolean => kind !== 'remote' && !worktree;
const remove = ({ kind, name }: GitRef): void =>
  desk.confirm({ kind: kind === 'tag' ? 'deleteTag' : 'deleteBranch', name });

function showHistory(one: GitRef): void {
  desk.historyOf.value = one.current ? '' : fullName(one);
  desk.tab.value = 'history';
}

useCommands(() =>
  (isFree.value ? rows.value : [])
    .filter((row) => 'name' in row)
    .slice(0, MAX_OFFERED)
    .flatMap((one) => [
      canSwitch(one) && {
        id: `git.switch.${one.name}`,
        group: 'Git',
        title: t('git.refs.switchTo', { name: one.name }),
        run: () => desk.switchTo(one.name),
      },
      canDelete(one) && {
        id: `git.delete.${one.kind}.${one.name}`,
        group: 'Git',
        title: t('git.refs.delete', { name: one.name }),
        run: () => remove(one),
      },
    ]),
);
</script>

<template>
  <div class="row git-bar">
    <Search class="muted" />
    <input
      v-model="filter"
      class="grow git-filter"
      type="search"
      :aria-label="t('git.refs.filter')"
      :placeholder="t('git.refs.filter')"
    />
    <UiButton :icon="GitBranchPlus" :disabled="!isFree" @click="dialog = { kind: 'newBranch' }">{{
      t('git.menu.newBranch.label')
    }}</UiButton>
  </div>
  <UiResource :of="refs">
    <UiEmpty v-if="rows.length === 0" :icon="GitBranch" :title="t(filter ? 'git.refs.noMatch' : 'git.refs.empty')" />
    <UiVirtualList
      v-else
      v-slot="{ item }"
      class="git-list"
      :items="rows"
      :row-height="32"
      :key-of="(row) => ('name' in row ? fullName(row) : row.kind)"
      :label="t('git.refs.list')"
    >
      <div v-if="'name' in item" class="row git-row">
        <button
          type="button"
          class="columns"
          :title="t('git.refs.historyOf', { name: item.name })"
          @click="showHistory(item)"
        >
          <span class="row">
            <Check
              v-if="item.current"
              class="toned"
              data-tone="accent"
              role="img"
              :aria-label="t('git.refs.current')"
            />
            <component :is="icons[item.kind]" v-else class="muted" />
            <span class="truncate" :class="{ medium: item.current }">{{ item.name }}</span>
            <span v-if="item.ahead" class="fixed muted small">↑{{ item.ahead }}</span>
            <span v-if="item.behind" class="fixed muted small">↓{{ item.behind }}</span>
            <UiBadge v-if="item.worktree && !item.current">{{ t('git.refs.inWorktree') }}</UiBadge>
          </span>
          <span class="truncate muted">{{ item.subject }}</span>
          <span class="muted small age">{{ formatAge(item.time) }}</span>
        </button>
        <div class="row fixed tools">
          <template v-if="isWritable">
            <UiButton
              v-if="canSwitch(item)"
              variant="quiet"
              :disabled="!isFree"
              :aria-label="t('git.refs.switchTo', { name: item.name })"
              @click="desk.switchTo(item.name)"
              >{{ t('git.refs.switch') }}</UiButton
            >
            <UiButton
              variant="quiet"
              :icon="GitBranchPlus"
              :label="t('git.refs.branchFrom', { name: item.name })"
              @click="dialog = { kind: 'newBranch', from: item.current ? undefined : fullName(item) }"
            />
            <UiButton
              variant="quiet"
              :class="{ absent: item.current || status.value?.state !== 'branch' }"
              :icon="GitPullRequestArrow"
              :label="t('git.refs.rebaseOnto', { name: item.name })"
              needs="command"
              @click="desk.confirm({ kind: 'rebase', target: fullName(item) })"
            />
            <UiButton
              variant="quiet"
              :class="{ absent: !canDelete(item) }"
              :icon="Trash2"
              :label="t('git.refs.delete', { name: item.name })"
              @click="remove(item)"
            />
          </template>
        </div>
      </div>
      <GroupHeading v-else v-model="folded[item.kind]" :label="t(`git.refs.${item.kind}`)" :count="item.count" />
    </UiVirtualList>
  </UiResource>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 80px;
  align-items: center;
  gap: 16px;
}

.age {
  text-align: end;
}

.tools {
  justify-content: flex-end;
  gap: 0;
  width: 170px;
}

.absent {
  visibility: hidden;
}
</style>
