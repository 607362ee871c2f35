<script setup lang="ts">
import { MAX_ASKED_PATHS } from '@shared/domain/file-terms';
import type { GitMark } from '@shared/domain/files';
import { ContextMenuContent, ContextMenuItem, ContextMenuPortal, ContextMenuRoot, ContextMenuTrigger } from 'reka-ui';
import { computed, nextTick, useId, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { useFetched } from '../connection/fetched';
import type { Where } from '../search/places';
import { useSettled } from '../search/settled';
import { useFileDrafts } from './drafts';
import type { EntryActions } from './entry-actions';
import { useRowWindow } from './row-window';
import { useSecrets } from './secrets';
import type { Tree } from './tree';
import { folderOf, foldersAbove, nameOf, type Row } from './tree-rows';
import TreeRow from './TreeRow.vue';

const ROW_HEIGHT = 24;
const SCROLL_PAUSE_MS = 150;
/** Letters that come closer together than this spell one name. */
const TYPE_AHEAD_MS = 700;

const { where, tree, rows, marks, actions } = defineProps<{
  where: Where;
  tree: Tree;
  rows: Row[];
  marks: Map<string, GitMark> | undefined;
  actions: EntryActions;
}>();
const emit = defineEmits<{ open: [path: string, keepsFocus: boolean] }>();
const chosen = defineModel<string>('chosen', { required: true });
const [drafts, secrets, id] = [useFileDrafts(), useSecrets(), useId()];
const viewport = useTemplateRef('viewport');
const sight = useRowWindow(viewport, () => rows.length, ROW_HEIGHT);
const drawn = computed(() => rows.slice(sight.start, sight.end));
const at = computed(() => rows.findIndex(({ path }) => path === chosen.value));
const chosenRow = computed(() => rows[at.value]);
const unsaved = computed(() => new Set(drafts.pathsIn(where).flatMap((path) => [path, ...foldersAbove(path)])));

const filesInSight = computed(() => drawn.value.flatMap(({ kind, path }) => (kind === 'file' ? path : [])));
const indexMarks = useFetched(
  async (broker) => {
    const paths = filesInSight.value.slice(0, MAX_ASKED_PATHS);
    const found = await broker.call('files.indexMarks', { ...where, paths });
    return new Map(paths.map((path, index) => [path, found[index]]));
  },
  useSettled(() => filesInSight.value.join('\n'), SCROLL_PAUSE_MS),
  () => marks,
);

// The chosen row may appear only once its folder has been listed.
watch([chosen, () => at.value >= 0, viewport], () => at.value >= 0 && sight.show(at.value), { flush: 'post' });

function choose(index: number): void {
  chosen.value = rows[Math.max(0, Math.min(rows.length - 1, index))]?.path ?? '';
}

function activate(row: Row, keepsFocus: boolean): void {
  chosen.value = row.path;
  if (row.kind === 'folder') tree.setOpen(row.path, !tree.isOpen(row.path));
  else emit('open', row.path, keepsFocus);
}

let typed = { letters: '', at: -Infinity };
function typeAhead({ key, timeStamp }: KeyboardEvent): void {
  typed = { letters: (timeStamp - typed.at < TYPE_AHEAD_MS ? typed.letters : '') + key.toLowerCase(), at: timeStamp };
  const from = at.value + (typed.letters.length === 1 ? 1 : 0);
  const matches = ({ path }: Row): boolean => nameOf(path).toLowerCase().startsWith(typed.letters);
  chosen.value = (rows.find((row, index) => index >= from && matches(row)) ?? rows.find(matches))?.path ?? chosen.value;
}

async function openMenu(): Promise<void> {
  sight.show(at.value);
  await nextTick();
  const row = document.getElementById(`${id}-${at.value}`);
  const { left = 0, bottom = 0 } = row?.getBoundingClientRect() ?? {};
  row?.dispatchEvent(
    new MouseEvent('contextmenu', { bubbles: true, cancelable: true, clientX: left + 24, clientY: bottom }),
  );
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = chosenRow.value;
  const isOpen = row?.kind === 'folder' && tree.isOpen(row.path);
  const moves: Record<string, (() => unknown) | undefined> = {
    ArrowDown: () => choose(at.value + 1),
    ArrowUp: () => choose(at.value - 1),
    PageDown: () => choose(at.value + sight.rowsInSight),
    PageUp: () => choose(at.value - sight.rowsInSight),
    Home: () => choose(0),
    End: () => choose(rows.length),
    ArrowRight: () => (isOpen ? choose(at.value + 1) : row?.kind === 'folder' && tree.setOpen(row.path, true)),
    ArrowLeft: () => (isOpen ? tree.setOpen(row.path, false) : row?.depth && (chosen.value = folderOf(row.path))),
    Enter: () => row && activate(row, false),
    ' ': () => row && activate(row, true),
    ContextMenu: openMenu,
    F10: event.shiftKey ? openMenu : undefined,
  };
  const move = moves[event.key] ?? (event.key.length === 1 ? () => typeAhead(event) : undefined);
  if (!move) return;
  event.preventDefault();
  move();
}
</script>

<template>
  <div
    ref="viewport"
    class="scroll tree"
    role="tree"
    tabindex="0"
    :aria-label="t('tree.title')"
    :aria-activedescendant="at >= sight.start && at < sight.end ? `${id}-${at}` : undefined"
    @scroll="sight.onScroll"
    @keydown="onKey"
    @focus="at < 0 && viewport?.matches(':focus-visible') && choose(0)"
  >
    <ContextMenuRoot :modal="false">
      <ContextMenuTrigger as="div" :style="{ height: `${sight.height}px`, paddingTop: `${sight.top}px` }">
        <TreeRow
          v-for="(row, index) in drawn"
          :id="`${id}-${sight.start + index}`"
          :key="row.path"
          :row
          :aria-selected="row.path === chosen"
          :is-open="row.kind === 'folder' && tree.isOpen(row.path)"
          :is-loading="tree.isLoading(row.path)"
          :is-unsaved="unsaved.has(row.path)"
          :is-forbidden="actions.isForbidden(row)"
          :is-sensitive="row.kind === 'file' && secrets.isSensitive(where.projectId, row.path)"
          :git="marks?.get(row.path)"
          :index="indexMarks.value?.get(row.path)"
          @click="activate(row, true)"
          @dblclick="row.kind === 'file' && activate(row, false)"
          @contextmenu="chosen = row.path"
        />
      </ContextMenuTrigger>
      <ContextMenuPortal>
        <ContextMenuContent class="menu" :collision-padding="8" :aria-label="chosen">
          <ContextMenuItem
            v-for="{ id: name, icon, title, run } in chosenRow ? actions.of(chosenRow) : []"
            :key="name"
            class="row menu-item"
            @select="run"
          >
            <component :is="icon" class="muted" />{{ title }}
          </ContextMenuItem>
        </ContextMenuContent>
      </ContextMenuPortal>
    </ContextMenuRoot>
  </div>
</template>

<style scoped>
.tree {
  padding-inline: 6px;
  outline: none;
  overflow-anchor: none;
}

.tree:focus-visible [aria-selected='true'] {
  outline: 1px solid var(--accent);
  outline-offset: -1px;
}
</style>
