<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ShieldAlert } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiCard from '../../ui/UiCard.vue';
import DecisionButtons from './DecisionButtons.vue';
import type { EntryOf } from './entries';

const { task, entry } = defineProps<{ task: Task; entry: EntryOf<'approval'> }>();
const isOpen = computed(() => task.waitingFor?.kind === 'tool' && task.waitingFor.callId === entry.request.callId);
const args = computed(() =>
  Object.entries(entry.request.args).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]),
);
</script>

<template>
  <UiCard :icon="ShieldAlert" :title="t('approval.title')" :waiting="isOpen">
    <template #status>
      <UiBadge :tone="severityTones[entry.request.risk]">{{ t(`risks.${entry.request.risk}`) }}</UiBadge>
      <UiBadge v-if="entry.answer" :tone="entry.answer.approved ? 'success' : 'neutral'">
        {{ t(entry.answer.approved ? 'approval.allowed' : 'approval.denied') }}
      </UiBadge>
    </template>
    <p :class="{ muted: !isOpen }">{{ t(`approval.why.${entry.request.why}`) }}</p>
    <pre class="block">{{ entry.request.subject }}</pre>
    <template v-if="isOpen">
      <dl class="facts call">
        <dt>{{ t('approval.tool') }}</dt>
        <dd class="code">{{ entry.request.tool }}</dd>
        <template v-for="[name, value] in args" :key="name">
          <dt>{{ name }}</dt>
          <dd class="code verbatim">{{ value }}</dd>
        </template>
      </dl>
      <DecisionButtons :task about="approval" />
    </template>
    <p v-if="entry.answer?.message" class="quote verbatim">{{ entry.answer.message }}</p>
  </UiCard>
</template>

<style scoped>
.call {
  grid-template-columns: max-content minmax(0, 1fr);
  row-gap: 2px;
}
</style>
