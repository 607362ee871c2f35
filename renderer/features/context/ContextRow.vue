<script setup lang="ts">
import type { ContextItem } from '@shared/domain/context';
import type { Ability } from '@shared/domain/vocabulary';
import { Pin, PinOff, Shrink, Undo2, X } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { reasonOf, titleOf } from './wording';

export type Choice = 'pin' | 'remove' | 'summarise' | 'reset';

const { item } = defineProps<{ needs: Ability; item: ContextItem; busy?: Choice }>();
const emit = defineEmits<{ open: []; choose: [choice: Choice] }>();

const isChanged = computed(() => item.state === 'removed' || item.state === 'summarised');
const tokens = computed(() => {
  const amounts = { tokens: formatCount(item.tokens), whole: formatCount(item.wholeTokens) };
  return item.state === 'sent' ? amounts.tokens : t('context.ofWhole', amounts);
});
const buttons = computed(() => {
  if (item.fixed) return [];
  if (isChanged.value) return [{ choice: 'reset', label: 'reset', icon: Undo2 } as const];
  if (item.pinned) return [{ choice: 'reset', label: 'unpin', icon: PinOff } as const];
  return [
    { choice: 'pin', label: 'pin', icon: Pin },
    { choice: 'summarise', label: 'summarise', icon: Shrink },
    { choice: 'remove', label: 'remove', icon: X },
  ] as const;
});
</script>

<template>
  <div class="item small context-row">
    <div class="row">
      <button class="truncate title" :class="{ muted: item.tokens === 0 }" :title="titleOf(item)" @click="emit('open')">
        {{ titleOf(item) }}
      </button>
      <UiBadge v-if="item.pinned" class="fixed" tone="accent">{{ t('context.states.pinned') }}</UiBadge>
      <UiBadge v-else-if="item.state !== 'sent'" class="fixed">{{ t(`context.states.${item.state}`) }}</UiBadge>
    </div>
    <span class="number" :title="t('context.columns.tokens')">{{ tokens }}</span>
    <span class="muted truncate" :title="reasonOf(item)"
      >{{ t(`context.sources.${item.source}`) }} · {{ reasonOf(item) }}</span
    >
    <span class="muted number" :title="t('context.columns.score')">{{ item.score?.toFixed(2) }}</span>
    <div class="row buttons">
      <UiButton
        v-for="{ choice, label, icon } in buttons"
        :key="label"
        variant="quiet"
        :icon
        :label="t(`context.${label}`, { item: titleOf(item) })"
        :busy="busy === choice"
        :needs
        @click="emit('choose', choice)"
      />
    </div>
  </div>
</template>

<style scoped>
.context-row {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto 84px;
  align-content: center;
  align-items: center;
  column-gap: 10px;
  height: 45px;
}

.number {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}

.title {
  text-align: start;
}

.title:hover {
  text-decoration: underline;
}

.buttons {
  grid-area: 1 / 3 / 3;
  justify-content: end;
  gap: 0;
}
</style>
