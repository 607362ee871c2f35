<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { ClipboardList } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiCard from '../../ui/UiCard.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import PlanDecision from '../plan/PlanDecision.vue';
import PlanEditor from '../plan/PlanEditor.vue';
import PlanGrant from '../plan/PlanGrant.vue';
import PlanProgress from '../plan/PlanProgress.vue';
import type { EntryOf } from './entries';
import LinkedText from './LinkedText.vue';
import PlanDetails from './PlanDetails.vue';

const { task, entry } = defineProps<{ task: Task; entry: EntryOf<'plan'> }>();
const isOpen = computed(() => task.waitingFor?.kind === 'plan' && task.waitingFor.version === entry.plan.version);
const isReplaced = computed(() => (task.plan?.version ?? 0) > entry.plan.version);
const showsProgress = computed(() => !isReplaced.value && task.steps.length > 0);
const doneCount = computed(() => task.steps.filter(({ state }) => state === 'done').length);
const isEditing = ref(false);
const title = computed(() =>
  entry.plan.version > 1 ? t('plan.version', { version: entry.plan.version }) : t('plan.title'),
);
</script>

<template>
  <UiCard :icon="ClipboardList" :title :waiting="isOpen">
    <template #status>
      <span v-if="showsProgress" class="muted small">{{
        t('stepProgress.count', { done: doneCount, all: task.steps.length })
      }}</span>
      <UiBadge v-if="entry.edited">{{ t('plan.edited') }}</UiBadge>
      <UiBadge v-if="entry.decision" :tone="entry.decision.outcome === 'rejected' ? 'neutral' : 'success'">
        {{ t(`plan.outcomes.${entry.decision.outcome}`) }}
      </UiBadge>
      <UiBadge v-else-if="isReplaced">{{ t('plan.outcomes.replaced') }}</UiBadge>
    </template>
    <PlanEditor v-if="isOpen && isEditing" :task :plan="entry.plan" @close="isEditing = false" />
    <template v-else>
      <p class="verbatim"><LinkedText :text="entry.plan.content.goal" /></p>
      <PlanProgress v-if="showsProgress" :task />
      <PlanDecision v-if="isOpen" :task :plan="entry.plan" @edit="isEditing = true" />
      <UiDisclosure v-else class="folded">
        <template #summary>
          <span class="muted">{{ t('plan.steps', { count: entry.plan.content.steps.length }) }}</span>
        </template>
        <PlanDetails :plan="entry.plan">
          <PlanGrant :task :grant="entry.plan.grant" :permits="isReplaced ? [] : task.permits" />
        </PlanDetails>
      </UiDisclosure>
    </template>
    <p v-if="entry.decision?.outcome === 'rejected' && entry.decision.feedback" class="quote verbatim">
      <LinkedText :text="entry.decision.feedback" />
    </p>
  </UiCard>
</template>

<style scoped>
.folded {
  margin-block: -6px -4px;
}
</style>
