<script setup lang="ts">
import { X } from '@lucide/vue';
import { nextTick, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import type { Where } from '../search/places';
import { useFileDrafts } from './drafts';
import FileIcon from './FileIcon.vue';
import type { Tabs } from './tabs';
import { folderOf, nameOf } from './tree-rows';

const { tabs } = defineProps<{ where: Where; tabs: Tabs }>();
const emit = defineEmits<{ close: [path: string] }>();
const drafts = useFileDrafts();
const list = useTemplateRef('list');

const activeTab = (): HTMLElement | null | undefined => list.value?.querySelector('[aria-selected=true]');
const hasNamesake = (path: string): boolean =>
  tabs.paths.some((other) => other !== path && nameOf(other) === nameOf(path));

async function move(from: number, by: number): Promise<void> {
  tabs.open({ path: tabs.paths.at((from + by) % tabs.paths.length) ?? '', keepsFocus: true });
  await nextTick();
  activeTab()?.focus();
}

watch(
  [list, () => tabs.active],
  () => {
    // Not `scrollIntoView`, which also shifts the panes around this one.
    const [strip, tab] = [list.value, activeTab()];
    if (!strip || !tab) return;
    const leftmost = tab.offsetLeft + tab.offsetWidth - strip.clientWidth;
    strip.scrollLeft = Math.min(tab.offsetLeft, Math.max(leftmost, strip.scrollLeft));
  },
  { flush: 'post' },
);
</script>

<template>
  <div
    ref="list"
    class="row grow tabs"
    role="tablist"
    :aria-label="t('editor.tabs')"
    @wheel.passive="list?.scrollBy({ left: $event.deltaY })"
  >
    <div
      v-for="(path, index) in tabs.paths"
      :key="path"
      class="row fixed tab"
      role="tab"
      aria-keyshortcuts="Delete"
      :aria-selected="path === tabs.active?.path"
      :tabindex="path === tabs.active?.path ? 0 : -1"
      :title="path"
      @click="tabs.open({ path })"
      @auxclick.middle="emit('close', path)"
      @keydown.enter.prevent="tabs.open({ path })"
      @keydown.left.prevent="move(index, -1)"
      @keydown.right.prevent="move(index, 1)"
      @keydown.delete.prevent="emit('close', path)"
    >
      <FileIcon :path />
      <span class="truncate">{{ nameOf(path) }}</span>
      <span v-if="hasNamesake(path)" class="truncate muted small">{{ nameOf(folderOf(path)) }}</span>
      <span class="row fixed close" :title="t('editor.close')" @click.stop="emit('close', path)">
        <span v-if="drafts.find(where, path)" class="unsaved" role="img" :aria-label="t('editor.unsaved')" />
        <X />
      </span>
    </div>
  </div>
</template>

<style scoped>
.tabs {
  position: relative;
  align-self: stretch;
  gap: 0;
  overflow: auto hidden;
  scrollbar-width: none;
}

.tab {
  gap: 6px;
  max-width: 240px;
  height: 100%;
  padding: 0 4px 0 12px;
  border-right: 1px solid var(--border);
  outline-offset: -2px;
  color: var(--text-muted);
  cursor: pointer;
  user-select: none;
}

.tab:hover {
  color: var(--text);
}

.tab[aria-selected='true'] {
  background: var(--surface);
  box-shadow: inset 0 -2px var(--accent);
  color: var(--text);
}

.close {
  justify-content: center;
  width: 20px;
  height: 20px;
  border-radius: var(--radius-sm);
}

.close:hover {
  background: var(--selected);
}

.close .lucide {
  width: 13px;
  height: 13px;
}

.unsaved {
  width: 7px;
  height: 7px;
  border-radius: 50%;
  background: var(--text);
}

.tab:not(:hover, [aria-selected='true']) .close .lucide,
.close:not(:hover) .unsaved + .lucide,
.close:hover .unsaved {
  display: none;
}
</style>
