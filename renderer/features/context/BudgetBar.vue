<script setup lang="ts">
import { type BudgetGroup, budgetGroups } from '@shared/domain/context';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';

const { tokens, window } = defineProps<{ tokens: Record<BudgetGroup, number>; window: number }>();
const groups = computed(() => budgetGroups.filter((group) => tokens[group] > 0));
</script>

<template>
  <div class="stack tight budget">
    <div class="meter" aria-hidden="true">
      <span
        v-for="group in groups"
        :key="group"
        :class="group"
        :style="{ width: `${(100 * tokens[group]) / window}%` }"
      />
    </div>
    <ul class="row wrap small muted legend">
      <li v-for="group in groups" :key="group" class="row">
        <span class="swatch" :class="group" />{{ t(`context.groups.${group}`) }} {{ formatCount(tokens[group]) }}
      </li>
    </ul>
  </div>
</template>

<style scoped>
.meter {
  display: flex;
  gap: 1px;
  height: 6px;
  margin-block: 4px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--selected);
}

.meter > span {
  min-width: 2px;
}

.meter > .output {
  margin-inline-start: auto;
}

.legend {
  gap: 0 14px;
  padding: 0;
}

.legend > li {
  gap: 5px;
}

.swatch {
  width: 8px;
  height: 8px;
  border-radius: 2px;
}

.rules {
  background: var(--text-muted);
}

.request {
  background: var(--text);
}

.instructions {
  background: var(--warning);
}

.source {
  background: var(--accent);
}

.results {
  background: var(--success);
}

.history {
  background: color-mix(in srgb, var(--success) 45%, transparent);
}

.output {
  background: var(--border-strong);
}
</style>
