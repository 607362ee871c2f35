<script setup lang="ts">
import { BookOpen, ClipboardList, FileDiff, Files, Layers, ShieldAlert } from '@lucide/vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { type Pane, panes } from './panes';

defineProps<{ shown: Pane | null; hasRisks: boolean }>();
defineEmits<{ choose: [pane: Pane] }>();
const icons = {
  changes: FileDiff,
  plan: ClipboardList,
  brief: BookOpen,
  context: Layers,
  related: Files,
  risks: ShieldAlert,
};
</script>

<template>
  <div class="stack rail" role="group" :aria-label="t('pane.label')">
    <UiButton
      v-for="pane in panes"
      :key="pane"
      variant="quiet"
      :class="{ marked: pane === 'risks' && hasRisks }"
      :icon="icons[pane]"
      :label="t(`pane.show.${pane}`)"
      :aria-pressed="pane === shown"
      @click="$emit('choose', pane)"
    />
  </div>
</template>

<style scoped>
.rail {
  flex: none;
  gap: 4px;
  padding: 4px;
  border-left: 1px solid var(--border);
}

.marked {
  position: relative;
}

.marked::after {
  position: absolute;
  top: 4px;
  right: 4px;
  width: 6px;
  height: 6px;
  border-radius: 50%;
  background: var(--warning);
  content: '';
}
</style>
