<script setup lang="ts">
import { TerminalInput } from '@shared/api/terminal-streams';
import { type ErrorData, toErrorData } from '@shared/errors';
import type { ITerminalOptions } from '@xterm/xterm';
import { computed, onMounted, onUnmounted, ref, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { t } from '../../locales';
import { copyText } from '../../ui/clipboard';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useConnection } from '../connection/store';
import { useSettings } from '../settings/store';
import { themeOf } from './colours';
import { CommandFeed, type Feed, ShellFeed } from './feeds';
import type { Screen, ScreenListener } from './screen';
import type { CommandTab, Tab } from './tabs';
import TerminalFind from './TerminalFind.vue';
import TerminalLink from './TerminalLink.vue';

const HIDE_CURSOR = '\x1b[?25l';

const props = defineProps<{ tab: Tab; isNew: boolean; fontSize: number; scrollback: number; forReader: boolean }>();
const emit = defineEmits<{ ended: []; leave: [] }>();
const [connection, settings] = [useConnection(), useSettings()];
const { broker } = connection;
const terminalId = props.tab.shell?.id;
const host = useTemplateRef('host');
const findBar = useTemplateRef('findBar');
const screen = shallowRef<Screen>();
const error = shallowRef<ErrorData | null>(null);
const selection = ref('');
const isFinding = ref(false);
const matches = shallowRef({ index: -1, count: 0 });
const link = ref<string | null>(null);
const isReadOnly = computed(() => !props.tab.shell || props.tab.shell.ending !== null);
let feed: Feed | undefined;
let following = new AbortController();
let wantsFocus = false;

function report(cause: unknown): void {
  // The banner tells of a lost connection, and the next one goes on.
  if (connection.state === 'connected') error.value = toErrorData(cause);
}

const input = terminalId === undefined ? undefined : new TerminalInput(broker, terminalId, report);
let sizeCalls = Promise.resolve();

/** One call after another, since an older size must not overtake a newer. */
function tellSize(): void {
  sizeCalls = sizeCalls.then(async () => {
    if (!terminalId || !screen.value || isReadOnly.value) return;
    const { cols: columns, rows } = screen.value.xterm;
    await broker.call('terminals.resize', { terminalId, columns, rows }).catch(report);
  });
}

const listener: ScreenListener = {
  input: (data, kind) => input?.send(data, kind),
  resized: tellSize,
  selected: (text) => (selection.value = text),
  matched: (found) => (matches.value = found),
  linkClicked: (address) => (link.value = address),
  key: (meaning) => ({ copy, find, leave: () => emit('leave') })[meaning](),
};

function options(element: HTMLElement): ITerminalOptions {
  const { fontSize, scrollback, forReader: screenReaderMode } = props;
  const theme = themeOf(element, settings.isDark);
  return { fontSize, scrollback, screenReaderMode, theme, disableStdin: isReadOnly.value };
}

function createFeed(made: Screen): Feed {
  const common = {
    broker,
    screen: made,
    scrollback: () => props.scrollback,
    skipNotice: () => t('terminals.skipped'),
  };
  return terminalId
    ? new ShellFeed(common, terminalId, props.isNew)
    : new CommandFeed(common, () => (props.tab as CommandTab).command);
}

async function follow(signal: AbortSignal): Promise<void> {
  // The font is measured once, as the screen is made.
  const fontLoaded = document.fonts.load(`${props.fontSize}px "JetBrains Mono Variable"`);
  const [{ Screen }] = await Promise.all([import('./screen'), fontLoaded]);
  if (signal.aborted || !host.value) return;
  const made = (screen.value ??= new Screen(host.value, { ...options(host.value), convertEol: !terminalId }, listener));
  if (wantsFocus) focus();
  tellSize();
  if (!terminalId) await made.write(HIDE_CURSOR);
  await (feed ??= createFeed(made)).follow(signal);
  if (signal.aborted) return;
  emit('ended');
  await made.write(HIDE_CURSOR);
}

function start(): void {
  following.abort();
  const { signal } = (following = new AbortController());
  error.value = null;
  follow(signal).catch((cause: unknown) => signal.aborted || report(cause));
}

function focus(): void {
  wantsFocus = !screen.value;
  screen.value?.xterm.focus();
}

function copy(): void {
  if (selection.value) copyText(selection.value);
  // Or the next Ctrl-C would copy again, and not interrupt.
  screen.value?.xterm.clearSelection();
  focus();
}

function find(): void {
  isFinding.value = true;
  findBar.value?.focus();
}

function endSearch(): void {
  isFinding.value = false;
  screen.value?.endSearch();
  focus();
}

async function clear(): Promise<void> {
  screen.value?.xterm.clear();
  focus();
  if (terminalId && feed) await broker.call('terminals.clear', { terminalId, offset: feed.lineOffset });
}

onMounted(start);
watch(() => connection.generation, start);
watch(
  [() => props.fontSize, () => props.scrollback, () => props.forReader, () => settings.isDark, isReadOnly],
  () => host.value && screen.value?.configure(options(host.value)),
  { flush: 'post' },
);
watchEffect(() => {
  const label = t(isReadOnly.value ? 'terminals.outputOf' : 'terminals.inputOf', { name: props.tab.title });
  screen.value?.xterm.textarea?.setAttribute('aria-label', label);
});
onUnmounted(() => {
  following.abort();
  screen.value?.dispose();
});

defineExpose({ selection, focus, copy, find, clear, selectAll: () => screen.value?.xterm.selectAll() });
</script>

<template>
  <div class="fill frame">
    <UiError v-if="error" :error class="failure">
      <UiButton @click="start">{{ t('common.retry') }}</UiButton>
    </UiError>
    <UiLoading v-else-if="!screen" class="waiting" />
    <!-- Of two windows, the one that is in use sets the shell's size. -->
    <div ref="host" class="host" @focusin="tellSize" />
    <TerminalFind v-if="isFinding && screen" ref="findBar" :screen :matches :initial="selection" @close="endSearch" />
    <TerminalLink v-if="link" :address="link" @close="link = null" />
  </div>
</template>

<style scoped>
.frame {
  position: relative;
  padding: 6px 0 4px 12px;
}

.failure {
  margin: 2px 12px 8px 0;
}

.waiting {
  position: absolute;
  inset: 0;
}

.host {
  flex: 1;
  min-height: 0;
  overflow: hidden;
  background: var(--surface);
  color: var(--text);
  font-variant-ligatures: none;
  isolation: isolate;
}

.host :deep(.xterm-viewport) {
  overflow: hidden;
  background: none;
}

.host :deep(.scrollbar.vertical > .slider) {
  border: 3px solid transparent;
  border-radius: 7px;
  background-clip: padding-box !important;
}

.host :deep(.xterm) {
  height: 100%;
}
</style>
