<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { HookDefinition } from '@shared/domain/hooks';
import { computed } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';

const { hook } = defineProps<{ hook: HookDefinition }>();
const filters = computed(() => [hook.matcher, hook.paths, hook.condition].filter(Boolean));
</script>

<template>
  <div class="stack tight grow hook-facts">
    <div class="row wrap">
      <strong>{{ t(`hooks.events.${hook.event ?? 'other'}`) }}</strong>
      <span v-for="filter in filters" :key="filter" class="code muted">{{ showInvisible(filter) }}</span>
      <slot />
    </div>
    <p class="code">{{ showInvisible(hook.command) }}</p>
    <p v-if="hook.problem" class="small" :class="hook.event ? 'problem' : 'muted'">{{ translate(hook.problem) }}</p>
    <slot name="notes" />
  </div>
</template>

<style scoped>
.hook-facts {
  min-width: 0;
  overflow-wrap: anywhere;
}

.problem {
  color: var(--danger);
}
</style>
