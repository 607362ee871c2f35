<script setup lang="ts">
import { Ban, ChevronDown, ChevronRight, CircleDashed, CornerDownRight, KeyRound, SearchSlash } from '@lucide/vue';
import type { GitMark, IndexMark } from '@shared/domain/files';
import { computed } from 'vue';
import { t } from '../../locales';
import type { Tone } from '../../ui/tone';
import UiSpinner from '../../ui/UiSpinner.vue';
import FileIcon from './FileIcon.vue';
import { nameOf, type Row } from './tree-rows';

const INDENT = { pixels: 12, maxDepth: 12 };

const props = defineProps<{
  row: Row;
  isOpen: boolean;
  isLoading: boolean;
  isUnsaved: boolean;
  isForbidden: boolean;
  isSensitive: boolean;
  git?: GitMark;
  index?: IndexMark;
}>();

const gitLooks: Record<GitMark, [letter: string, tone: Tone]> = {
  modified: ['M', 'warning'],
  added: ['A', 'success'],
  untracked: ['U', 'success'],
  renamed: ['R', 'success'],
  deleted: ['D', 'danger'],
  conflicted: ['!', 'danger'],
};

const marks = computed(() => {
  const { row, index, isSensitive, isForbidden } = props;
  // An ignored file is dimmed, which says enough.
  const isLeftOut = index && index !== 'indexed' && !isSensitive && !row.ignored && !row.link;
  return [
    row.link && { icon: CornerDownRight, label: t('tree.marks.link') },
    isSensitive && { icon: KeyRound, label: t('tree.marks.sensitive') },
    isLeftOut && { icon: index === 'pending' ? CircleDashed : SearchSlash, label: t(`tree.index.${index}`) },
    isForbidden && { icon: Ban, label: t('tree.marks.forbidden') },
  ].filter((mark) => !!mark);
});
const title = computed(() => {
  const { row, index } = props;
  return [row.path, row.ignored ? t('tree.marks.ignored') : index && t(`tree.index.${index}`)]
    .filter(Boolean)
    .join('\n');
});
</script>

<template>
  <div
    class="row item entry"
    role="treeitem"
    :aria-level="row.depth + 1"
    :aria-posinset="row.position"
    :aria-setsize="row.siblings"
    :aria-expanded="row.kind === 'folder' ? isOpen : undefined"
    :title
    :style="{ paddingLeft: `${6 + Math.min(row.depth, INDENT.maxDepth) * INDENT.pixels}px` }"
  >
    <UiSpinner v-if="isLoading" class="muted" />
    <component :is="isOpen ? ChevronDown : ChevronRight" v-else-if="row.kind === 'folder'" class="muted" />
    <FileIcon v-else :path="row.path" />
    <span class="truncate grow" :class="{ muted: row.ignored, toned: git }" :data-tone="git && gitLooks[git][1]">
      {{ nameOf(row.path) }}
    </span>
    <span
      v-for="{ icon, label } in marks"
      :key="label"
      class="row fixed muted mark"
      role="img"
      :aria-label="label"
      :title="label"
    >
      <component :is="icon" />
    </span>
    <span
      v-if="isUnsaved"
      class="fixed unsaved"
      role="img"
      :aria-label="t('editor.unsaved')"
      :title="t('editor.unsaved')"
    />
    <span
      v-if="git"
      class="fixed toned medium letter"
      role="img"
      :data-tone="gitLooks[git][1]"
      :aria-label="t(`tree.git.${git}`)"
      :title="t(`tree.git.${git}`)"
      >{{ row.kind === 'folder' ? '•' : gitLooks[git][0] }}</span
    >
  </div>
</template>

<style scoped>
.entry {
  gap: 5px;
  height: 24px;
  padding-right: 6px;
  border-radius: var(--radius-sm);
  cursor: pointer;
  user-select: none;
}

.entry[aria-selected='true'] {
  background: var(--selected);
}

.mark .lucide {
  width: 12px;
  height: 12px;
}

.unsaved {
  width: 7px;
  height: 7px;
  border-radius: 50%;
  background: var(--text);
}

.letter {
  width: 11px;
  font-size: var(--text-xs);
  text-align: center;
}
</style>
