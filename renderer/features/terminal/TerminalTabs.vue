<script setup lang="ts">
import { CircleSlash, CircleX, FolderGit2, Plus, SquareTerminal } from '@lucide/vue';
import { TabsList, TabsTrigger } from 'reka-ui';
import type { Component } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { useShortcuts } from '../commands/store';
import ProgressIcon from '../conversation/ProgressIcon.vue';
import { type CommandTab, type ShellTab, statusOf } from './tabs';

defineProps<{ shells: ShellTab[]; commands: CommandTab[]; mayOpen: boolean; hasWorktree: boolean; busy: boolean }>();
const emit = defineEmits<{ open: [place: 'checkout' | 'worktree']; close: [tab: ShellTab]; enter: [] }>();
const shortcuts = useShortcuts();

function iconOf({ shell: { ending, taskId } }: ShellTab): Component {
  if (ending) return ending.exitCode ? CircleX : CircleSlash;
  return taskId ? FolderGit2 : SquareTerminal;
}
</script>

<template>
  <div class="tabs">
    <div v-if="mayOpen" class="row heading">
      <span class="caption grow truncate">{{ t('terminals.yours') }}</span>
      <UiButton
        v-if="hasWorktree"
        variant="quiet"
        :icon="FolderGit2"
        :label="t('terminals.newInWorktree')"
        @click="emit('open', 'worktree')"
      />
      <UiButton
        variant="quiet"
        :icon="Plus"
        :label="t(hasWorktree ? 'terminals.newInCheckout' : 'terminals.new')"
        :title="hasWorktree ? t('terminals.newInCheckout') : shortcuts.hint(t('terminals.new'), 'terminal.new')"
        :busy
        @click="emit('open', 'checkout')"
      />
    </div>
    <div class="scroll lists">
      <TabsList v-if="shells.length > 0" :aria-label="t('terminals.yours')">
        <TabsTrigger
          v-for="tab in shells"
          :key="tab.id"
          :value="tab.id"
          class="row item tab"
          :title="`${tab.shell.cwd} · ${statusOf(tab).text}`"
          @click="emit('enter')"
          @click.middle="emit('close', tab)"
          @keydown.delete="emit('close', tab)"
        >
          <component :is="iconOf(tab)" class="toned" :data-tone="tab.shell.ending?.exitCode ? 'danger' : 'neutral'" />
          <span class="truncate fixed name">{{ tab.title }}</span>
          <span class="truncate muted small">{{
            tab.shell.program ?? (tab.shell.taskId && t('terminals.worktree'))
          }}</span>
        </TabsTrigger>
      </TabsList>
      <template v-if="commands.length > 0">
        <p class="row caption heading agent">{{ t('terminals.agents') }}</p>
        <TabsList :aria-label="t('terminals.agents')">
          <TabsTrigger
            v-for="tab in commands"
            :key="tab.id"
            :value="tab.id"
            class="row item tab"
            :title="`${tab.title} · ${tab.command.taskTitle} · ${statusOf(tab).text}`"
            @click="emit('enter')"
          >
            <ProgressIcon :progress="tab.command.progress" /><code class="truncate">{{ tab.title }}</code>
          </TabsTrigger>
        </TabsList>
      </template>
    </div>
  </div>
</template>

<style scoped>
.tabs {
  --control-height: 26px;

  display: flex;
  flex: 0 0 clamp(140px, 24%, 220px);
  flex-direction: column;
  min-width: 0;
  border-right: 1px solid var(--border);
  background: var(--sunken);
}

.heading {
  flex: none;
  gap: 0;
  height: var(--strip-height);
  padding: 0 6px 0 14px;
}

.agent {
  padding-left: 8px;
}

.lists {
  padding: 0 6px 6px;
}

.tab[data-state='active'] {
  background: var(--selected);
}

.name {
  max-width: 75%;
}
</style>
