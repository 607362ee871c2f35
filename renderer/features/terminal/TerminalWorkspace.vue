<script setup lang="ts">
import { CircleStop, Copy, Download, Eraser, MessageSquarePlus, Plus, Search, SquareTerminal, X } from '@lucide/vue';
import { TabsContent, TabsRoot } from 'reka-ui';
import { computed, nextTick, shallowReactive, useTemplateRef, watch } from 'vue';
import { useRoute } from 'vue-router';
import { t } from '../../locales';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useCommands } from '../commands/registry';
import { useProjects } from '../projects/store';
import { useTasks } from '../tasks/store';
import { useTerminalActions } from './actions';
import { type ShellTab, useTabs } from './tabs';
import TerminalBar, { type Tool } from './TerminalBar.vue';
import TerminalScreen from './TerminalScreen.vue';
import TerminalTabs from './TerminalTabs.vue';

type ScreenView = InstanceType<typeof TerminalScreen>;

const props = defineProps<{ projectId: string; taskId?: string; fontSize: number; scrollback: number }>();
const { projectId, taskId } = props;
const [projects, tasks] = [useProjects(), useTasks()];
const tabs = useTabs(projectId, taskId);
const { listing, agentListing, shells, commands, chosenId, chosen } = tabs;
const actions = useTerminalActions({ projectId, taskId }, tabs);
const { error, notice, isOpening, isSaving, closing, openedIds, attempt } = actions;
const forReader = useStored('terminal.screenReader', false);
const root = useTemplateRef('root');
const screens = shallowReactive(new Map<string, ScreenView>());

const failed = computed(() => [listing, agentListing].find((resource) => resource.error));
const isLoaded = computed(() => Boolean(listing.value && agentListing.value) || Boolean(failed.value));
const mayOpen = computed(() => listing.value?.mayOpen ?? false);
const task = computed(() => (taskId === undefined ? undefined : tasks.find(taskId)));
const hasWorktree = computed(() => Boolean(task.value?.worktree) && !task.value?.inPlace);
const allTabs = computed(() => [...shells.value, ...commands.value]);
/** A shell that has been shown keeps its screen, so that it scrolls on and its queries are answered. */
const mounted = computed(() =>
  allTabs.value.filter((tab) => tab === chosen.value || (tab.shell && screens.has(tab.id))),
);
const screen = computed(() => chosen.value && screens.get(chosen.value.id));

function keepScreen(id: string, view: unknown): void {
  if (view) screens.set(id, view as ScreenView);
  else screens.delete(id);
}

async function enter(): Promise<void> {
  await nextTick();
  if (screen.value) screen.value.focus();
  else root.value?.querySelector('button')?.focus();
}

function leave(): void {
  root.value?.querySelector<HTMLElement>('[role=tab][data-state=active]')?.focus();
}

/** Near enough for the first prompt. The screen tells the exact size once it is there. */
function likelySize(): { columns: number; rows: number } {
  const { clientWidth = 0, clientHeight = 0 } = root.value ?? {};
  const columns = Math.floor((clientWidth * 0.72) / (props.fontSize * 0.6));
  return { columns: Math.max(20, columns), rows: Math.max(2, Math.floor(clientHeight / (props.fontSize * 1.7))) };
}

function open(place: 'checkout' | 'worktree' = hasWorktree.value ? 'worktree' : 'checkout'): Promise<void> {
  return attempt(() => actions.open(place === 'worktree' ? taskId : undefined, likelySize()).then(enter));
}

function close(tab: ShellTab, isConfirmed = false): Promise<void> {
  return attempt(() => actions.close(tab, isConfirmed).then(() => (closing.value ? undefined : enter())));
}

function step(by: number): Promise<void> {
  const at = allTabs.value.findIndex((tab) => tab === chosen.value);
  chosenId.value = allTabs.value.at((at + by) % allTabs.value.length)?.id ?? '';
  return enter();
}

const tools = computed((): Tool[] => {
  const [tab, view] = [chosen.value, screen.value];
  if (!tab || !view) return [];
  const tool = (
    id: 'find' | 'copy' | 'add' | 'save' | 'clear' | 'kill' | 'close',
    icon: Tool['icon'],
    work: () => unknown,
  ): Tool => ({
    id: `terminal.${id}`,
    title: t(`terminals.tools.${id}`),
    icon,
    run: () => attempt(work),
  });
  const disabled = !view.selection;
  const common = [
    tool('find', Search, view.find),
    { ...tool('copy', Copy, view.copy), disabled },
    { ...tool('add', MessageSquarePlus, () => actions.addToConversation(tab, view.selection)), disabled },
    { ...tool('save', Download, () => actions.save(tab)), busy: isSaving.value },
  ];
  if (!tab.shell) return common;
  return [
    ...common,
    tool('clear', Eraser, view.clear),
    { ...tool('kill', CircleStop, () => actions.kill(tab)), disabled: tab.shell.ending !== null },
    tool('close', X, () => close(tab)),
  ];
});

useCommands(() => {
  const readerTitle = t(forReader.value ? 'terminals.readerOff' : 'terminals.readerOn');
  const hasSeveral = allTabs.value.length > 1;
  return [
    mayOpen.value && { id: 'terminal.new', title: t('terminals.new'), keys: 'Mod+Shift+`', run: () => open() },
    mayOpen.value &&
      hasWorktree.value && {
        id: 'terminal.newInCheckout',
        title: t('terminals.newInCheckout'),
        run: () => open('checkout'),
      },
    screen.value && { id: 'terminal.focus', title: t('terminals.focus'), run: enter },
    screen.value && { id: 'terminal.selectAll', title: t('terminals.selectAll'), run: screen.value.selectAll },
    hasSeveral && { id: 'terminal.next', title: t('terminals.next'), keys: 'Alt+PageDown', run: () => step(1) },
    hasSeveral && { id: 'terminal.previous', title: t('terminals.previous'), keys: 'Alt+PageUp', run: () => step(-1) },
    ...tools.value.map(({ id, title, disabled, run }) => !disabled && { id, title, run }),
    { id: 'terminal.screenReader', title: readerTitle, run: () => (forReader.value = !forReader.value) },
  ].map((command) => command && { ...command, group: t('terminals.label') });
});

// A panel that merely comes back with its page must not take the keys that were meant for a message.
const isAskedFor = useRoute().path.endsWith('/terminal') || document.activeElement?.role === 'tab';
const isReady = (): boolean => isLoaded.value && Boolean(projects.find(projectId)) && (!taskId || Boolean(task.value));
watch(
  isReady,
  () => {
    if (!isAskedFor) return;
    // A prompt can run what a repository configures, so an untrusted project gets a shell only on request.
    const isTrusted = projects.find(projectId)?.trust === 'commands';
    const lacksTab = (taskId ? allTabs : shells).value.length === 0;
    void (lacksTab && mayOpen.value && isTrusted ? open() : enter());
  },
  { once: true, flush: 'post' },
);
</script>

<template>
  <div ref="root" class="fill workspace">
    <UiError v-if="failed?.error" :error="failed.error" class="failure">
      <UiButton :busy="failed.loading" @click="failed.reload">{{ t('common.retry') }}</UiButton>
    </UiError>
    <UiError v-else-if="error" :error class="failure">
      <UiButton @click="error = null">{{ t('common.dismiss') }}</UiButton>
    </UiError>
    <UiLoading v-if="!isLoaded || (!chosen && isOpening)" />
    <TabsRoot
      v-else-if="chosen"
      class="panes"
      orientation="vertical"
      :model-value="chosen.id"
      @update:model-value="chosenId = String($event)"
    >
      <TerminalTabs
        :shells
        :commands
        :may-open
        :has-worktree
        :busy="isOpening"
        @open="open"
        @close="close"
        @enter="enter"
      />
      <div class="fill">
        <TerminalBar :tab="chosen" :tools :notice />
        <TabsContent
          v-for="tab in mounted"
          :key="tab.id"
          :value="tab.id"
          force-mount
          class="fill content"
          tabindex="-1"
        >
          <TerminalScreen
            :ref="(view) => keepScreen(tab.id, view)"
            :tab
            :is-new="openedIds.has(tab.id)"
            :font-size
            :scrollback
            :for-reader
            @ended="tab.shell && listing.reload()"
            @leave="leave"
          />
        </TabsContent>
      </div>
    </TabsRoot>
    <UiEmpty v-else-if="mayOpen" :icon="SquareTerminal" :title="t('terminals.empty')" :hint="t('terminals.emptyHint')">
      <UiButton :icon="Plus" @click="open()">{{
        t(hasWorktree ? 'terminals.newInWorktree' : 'terminals.new')
      }}</UiButton>
      <UiButton v-if="hasWorktree" @click="open('checkout')">{{ t('terminals.newInCheckout') }}</UiButton>
    </UiEmpty>
    <UiEmpty
      v-else-if="!failed"
      :icon="SquareTerminal"
      :title="t('terminals.denied')"
      :hint="t('terminals.deniedHint')"
    />
    <UiConfirm
      v-if="closing"
      :title="t('terminals.closing.title', { name: closing.tab.title })"
      :description="t('terminals.closing.description', { program: closing.program })"
      :confirm-label="t('terminals.closing.confirm')"
      @confirm="close(closing.tab, true)"
      @close="closing = null"
    />
  </div>
</template>

<style scoped>
.workspace {
  overflow: hidden;
  background: var(--surface);
}

.failure {
  margin: 8px 12px;
}

.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}

.content {
  outline: none;
}

/* TabsContent would show itself a tick later, too late to take the focus. */
.content[data-state='inactive'] {
  display: none;
}
</style>
