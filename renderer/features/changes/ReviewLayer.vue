<script setup lang="ts">
import type { Change, Hunk } from '@shared/domain/changes';
import type { Finding } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import { Plus } from '@lucide/vue';
import type { editor } from 'monaco-editor/editor';
import { computed, onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import type { Choices } from './choices';
import CommentForm from './CommentForm.vue';
import { type Draft, useComments } from './comments';
import FindingNote from './FindingNote.vue';
import HunkBar from './HunkBar.vue';
import { currentHunk, firstLineOf, hunkAt, rejectedHunks } from './hunks';
import { type Inset, useInsets } from './insets';
import { canComment, canRewrite, reviewKeys } from './review-keys';
import { useChangeView } from './store';
import { type Span, useViewport } from './viewport';

// Everything that is drawn over one file's diff. It lives as long as the editor shows the same text.
const BAR_HEIGHT_PX = 32;

const { task, change, choices, viewer, changedLines } = defineProps<{
  task: Task;
  change: Change;
  choices: Choices;
  viewer: editor.ICodeEditor;
  /** Where each run of changed lines begins. */
  changedLines?: number[];
}>();
const view = useChangeView();
const comments = useComments();
const viewport = useViewport(viewer);
const layer = useTemplateRef('layer');
const pointedLine = ref<number>();
const focusedKey = ref<string>();

const lineCount = viewer.getModel()?.getLineCount() ?? 1;
const withinFile = (line: number): number => Math.min(Math.max(1, line), lineCount);
const current = computed(() => currentHunk(change, view.hunk));
const rejected = computed(() => rejectedHunks(change, choices.excluded));

const bars = computed<(Inset & { hunk: Hunk })[]>(() =>
  (change.operation === 'delete' || task.mode === 'review' ? [] : change.hunks).map((hunk) => ({
    key: hunk.id,
    afterLine: firstLineOf(hunk) - 1,
    order: 3,
    height: BAR_HEIGHT_PX,
    hunk,
  })),
);

const notes = computed<(Inset & { finding?: Finding; draft?: Draft })[]>(() => {
  const findings = (task.review?.findings ?? []).filter(({ path }) => path === change.path);
  const drafts = comments.drafts.filter(({ taskId, path }) => taskId === task.id && path === change.path);
  return [
    ...findings.map((finding, index) => ({ key: `#${index}`, afterLine: withinFile(finding.line), order: 1, finding })),
    ...(canComment(task, change) ? drafts : []).map((stored) => {
      const hunk = canRewrite(task, change) ? change.hunks.find(({ id }) => id === stored.hunk) : undefined;
      const draft = { ...stored, hunk: hunk?.id, line: withinFile(hunk?.newStart ?? stored.line) };
      return { key: draft.key, afterLine: draft.line - (hunk ? 1 : 0), order: hunk ? 4 : 2, draft };
    }),
  ];
});

const { tops, measure, depthOf } = useInsets(viewer, () => [...bars.value, ...notes.value]);
const focusedNote = computed(() => notes.value.find(({ key }) => key === focusedKey.value));
const barsInSight = computed(() => bars.value.filter(({ key }) => tops.has(key)));
const veils = computed(() =>
  change.hunks
    .filter(({ id }) => rejected.value.has(id))
    .map((hunk) => ({ id: hunk.id, ...viewport.spanOfHunk(hunk) }))
    .filter(({ top, bottom }) => bottom > 0 && top < window.innerHeight),
);

const box = ({ top, bottom }: Span): Record<string, string> => ({ top: `${top}px`, height: `${bottom - top}px` });

function textLeft(): number {
  const [own, editors] = [layer.value, viewer.getDomNode()].map((node) => node?.getBoundingClientRect().left ?? 0);
  return (editors ?? 0) - (own ?? 0) + viewer.getLayoutInfo().contentLeft;
}

function putCursorIn(hunk: Hunk): void {
  const lineNumber = changedLines?.find((line) => hunkAt(change, line) === hunk) ?? firstLineOf(hunk);
  viewer.setPosition({ lineNumber, column: 1 });
  view.hunk = hunk.id;
  view.line = lineNumber;
}

function followPlace(): void {
  const place = view.place?.path === change.path ? view.place : null;
  if (place?.line) {
    viewer.revealLineInCenter(withinFile(place.line));
    view.hunk = hunkAt(change, place.line)?.id;
  } else if (current.value) {
    putCursorIn(current.value);
    viewport.reveal(viewport.spanOfHunk(current.value));
  }
  // A key parks the focus on an ancestor while the file changes.
  if (place?.hunk && document.activeElement !== document.body && document.activeElement?.contains(layer.value))
    viewer.focus();
}

/** A form grows as it is typed in, and when it shows an error. */
function revealFocusedNote(): void {
  if (!focusedNote.value) return;
  const { afterLine } = focusedNote.value;
  const line = viewport.spanOfLine(Math.max(1, afterLine));
  const top = afterLine > 0 ? line.top : -viewer.getScrollTop();
  const bottom = (afterLine > 0 ? line.bottom : top) + depthOf(focusedNote.value);
  viewport.reveal({ top: Math.max(top, bottom - viewer.getLayoutInfo().height), bottom });
}

function onBarClick(hunk: Hunk, { detail: clicks }: MouseEvent): void {
  putCursorIn(hunk);
  // A bar that is scrolled out of sight is gone, and would take the focus, and so the keys, with it.
  if (clicks > 0) viewer.focus();
}

const listeners = [
  viewer.onMouseMove(({ target }) => (pointedLine.value = target.position?.lineNumber)),
  viewer.onDidChangeCursorSelection(({ selection, source }) => {
    if (source !== 'mouse' && source !== 'keyboard') return;
    view.line = selection.startLineNumber;
    view.hunk = hunkAt(change, view.line)?.id ?? view.hunk;
  }),
];

watch(() => view.place, followPlace, { flush: 'post' });
watch(() => focusedNote.value && depthOf(focusedNote.value), revealFocusedNote, { flush: 'post' });
onMounted(followPlace);
onBeforeUnmount(() => listeners.forEach((listener) => listener.dispose()));
</script>

<template>
  <div ref="layer" class="layer" @wheel.passive="viewport.scrollBy($event.deltaY)">
    <div v-for="veil in veils" :key="veil.id" class="veil" :style="box(veil)" />
    <HunkBar
      v-for="{ key, hunk } in barsInSight"
      :key
      class="inset"
      :style="{ top: `${tops.get(key)}px`, height: `${BAR_HEIGHT_PX}px` }"
      :task
      :change
      :hunk
      :choices
      :rejected="rejected.has(hunk.id)"
      :current="hunk.id === current?.id"
      @click.capture="onBarClick(hunk, $event)"
    />
    <div
      v-for="note in notes"
      :key="note.key"
      :ref="(element) => measure(note.key, element)"
      class="inset note"
      :style="{ top: tops.has(note.key) ? `${tops.get(note.key)}px` : '100%' }"
      @focusin="focusedKey = note.key"
      @focusout="focusedKey = undefined"
    >
      <FindingNote v-if="note.finding" :finding="note.finding" />
      <CommentForm v-else-if="note.draft" :task :draft="note.draft" @leave="viewer.focus()" />
    </div>
    <div v-if="current && bars.length > 1" class="rail" :style="box(viewport.spanOfHunk(current))" />
    <button
      v-if="pointedLine && canComment(task, change)"
      type="button"
      class="add"
      tabindex="-1"
      :style="{ top: `${viewport.spanOfLine(pointedLine).top}px`, left: `${textLeft()}px` }"
      :aria-label="t('comment.onLine', { line: pointedLine })"
      :title="`${t('comment.onLine', { line: pointedLine })} (${reviewKeys.comment})`"
      @click="comments.begin({ taskId: task.id, path: change.path, line: pointedLine })"
    >
      <Plus />
    </button>
  </div>
</template>

<style scoped>
.layer {
  position: absolute;
  inset: 0;
  overflow: clip;
  pointer-events: none;
}

.layer > * {
  position: absolute;
}

.inset {
  inset-inline: 0;
  pointer-events: auto;
}

.note {
  /* The editor's scroll bar stays within reach. */
  right: 8px;
  padding: 6px 4px 6px 16px;
  background: var(--surface);
}

.veil {
  inset-inline: 0;
  background:
    repeating-linear-gradient(-45deg, var(--hover) 0 1px, transparent 1px 7px),
    color-mix(in srgb, var(--surface) 50%, transparent);
  backdrop-filter: grayscale(1);
}

.rail {
  width: 2px;
  background: var(--accent);
}

.add {
  display: none;
  place-items: center;
  width: 16px;
  height: 17px;
  translate: -17px 1px;
  border-radius: var(--radius-sm);
  background: var(--accent-fill);
  color: var(--on-fill);
  pointer-events: auto;
}

.file-diff:hover .add {
  display: grid;
}
</style>
