<script setup lang="ts">
import { Lock } from '@lucide/vue';
import { type Component, computed } from 'vue';
import { t } from '../../locales';
import { useNow } from '../../ui/now';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { useTasks } from '../tasks/store';
import { durationOf, statusOf, type Tab } from './tabs';

export interface Tool {
  id: string;
  title: string;
  icon: Component;
  disabled?: boolean;
  busy?: boolean;
  run(): unknown;
}

const { tab } = defineProps<{ tab: Tab; tools: Tool[]; notice: string }>();
const tasks = useTasks();
const now = useNow();

const status = computed(() => statusOf(tab));
const place = computed(() => {
  if (tab.command) return tab.command.taskTitle;
  const { taskId } = tab.shell;
  return taskId ? t('terminals.inWorktree', { task: tasks.find(taskId)?.title ?? '' }) : t('terminals.inCheckout');
});
</script>

<template>
  <div class="row small tools">
    <UiBadge :tone="status.tone" role="status" :aria-label="t('terminals.status')">{{ status.text }}</UiBadge>
    <span class="muted fixed duration" :title="t('terminals.duration')">{{ durationOf(tab, now) }}</span>
    <span v-if="tab.command" class="row fixed muted locked"><Lock />{{ t('terminals.readOnly') }}</span>
    <span class="truncate grow" aria-live="polite">
      <template v-if="notice">{{ notice }}</template>
      <span v-else class="muted" :title="tab.shell?.cwd">{{ place }}</span>
    </span>
    <span v-if="tab.shell && !tab.shell.ending" class="muted fixed way-out"
      ><kbd>Shift+Esc</kbd> {{ t('terminals.leaves') }}</span
    >
    <div class="row fixed buttons">
      <UiButton
        v-for="{ id, title, icon, disabled, busy, run } in tools"
        :key="id"
        variant="quiet"
        :label="title"
        :icon
        :disabled
        :busy
        @click="run()"
      />
    </div>
  </div>
</template>

<style scoped>
.tools {
  --control-height: 26px;

  flex: none;
  height: var(--strip-height);
  padding: 0 6px 0 12px;
  border-bottom: 1px solid var(--border);
  container-type: inline-size;
}

.duration {
  font-variant-numeric: tabular-nums;
}

.locked {
  gap: 3px;
}

.locked .lucide {
  width: 12px;
  height: 12px;
}

.buttons {
  gap: 0;
}

@container (width < 620px) {
  .way-out {
    display: none;
  }
}
</style>
