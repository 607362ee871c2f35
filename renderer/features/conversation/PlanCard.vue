<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ClipboardList } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiCard from '../../ui/UiCard.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import DecisionButtons from './DecisionButtons.vue';
import type { EntryOf } from './entries';
import PlanDetails from './PlanDetails.vue';

const { task, entry } = defineProps<{ task: Task; entry: EntryOf<'plan'> }>();
const isOpen = computed(() => task.waitingFor?.kind === 'plan' && task.waitingFor.version === entry.plan.version);
const uncommitted = computed(() => (task.waitingFor?.kind === 'plan' ? task.waitingFor.uncommitted : 0));
const base = ref(task.base);
const bases = ['current', 'head'] as const;
const title = computed(() =>
  entry.plan.version > 1 ? t('plan.version', { version: entry.plan.version }) : t('plan.title'),
);
</script>

<template>
  <UiCard :icon="ClipboardList" :title :waiting="isOpen">
    <template #status>
      <UiBadge v-if="entry.decision" :tone="entry.decision.outcome === 'rejected' ? 'neutral' : 'success'">
        {{ t(`plan.outcomes.${entry.decision.outcome}`) }}
      </UiBadge>
    </template>
    <p class="verbatim">{{ entry.plan.content.goal }}</p>
    <template v-if="isOpen">
      <PlanDetails :plan="entry.plan" :in-place="task.inPlace && base === 'current'" />
      <DecisionButtons :task about="plan" :base="uncommitted > 0 ? base : undefined">
        <div v-if="uncommitted > 0 && task.actions.includes('approve')" class="stack tight">
          <p class="muted small">{{ t('plan.uncommitted', { count: uncommitted }) }}</p>
          <div class="row wrap bases" role="radiogroup" :aria-label="t('tasks.base')">
            <label v-for="value in bases" :key="value" class="row" :title="t(`bases.${value}.hint`)">
              <input v-model="base" type="radio" name="base" :value />{{ t(`plan.bases.${value}`) }}
            </label>
          </div>
        </div>
      </DecisionButtons>
    </template>
    <UiDisclosure v-else class="folded">
      <template #summary>
        <span class="muted">{{ t('plan.steps', { count: entry.plan.content.steps.length }) }}</span>
      </template>
      <PlanDetails :plan="entry.plan" :in-place="task.inPlace && base === 'current'" />
    </UiDisclosure>
    <p v-if="entry.decision?.outcome === 'rejected' && entry.decision.feedback" class="quote verbatim">
      {{ entry.decision.feedback }}
    </p>
  </UiCard>
</template>

<style scoped>
.bases {
  gap: 3px 16px;
}

.folded {
  margin-block: -6px -4px;
}
</style>
