<script setup lang="ts">
import { showInvisible, STEPS_LEFT_OUT } from '@shared/domain/approvals';
import type { PlanVersion } from '@shared/domain/plan';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import LinkedText from './LinkedText.vue';

defineProps<{ plan: PlanVersion }>();
/** The numbers of the steps to run, where the user can choose. */
const chosen = defineModel<number[]>('chosen');

const pathFields = ['filesToChange', 'filesToCreate', 'filesToDelete', 'modules'] as const;
const textFields = ['knownFacts', 'assumptions', 'nonGoals', 'verification', 'risks', 'openQuestions'] as const;
</script>

<template>
  <ol class="stack steps">
    <li v-for="(step, index) in plan.content.steps" :key="index">
      <input
        v-if="chosen && plan.content.steps.length > 1"
        v-model="chosen"
        type="checkbox"
        :value="index + 1"
        :aria-label="t('plan.runStep', { number: index + 1 })"
      />
      <span class="muted number">{{ index + 1 }}</span>
      <div class="stack tight grow" :class="{ skipped: chosen && !chosen.includes(index + 1) }">
        <div class="row wrap">
          <span class="medium">{{ step.title }}</span>
          <span class="muted small">{{ t(`plan.stepKinds.${step.kind}`) }}</span>
          <UiBadge v-if="step.riskLevel" :tone="severityTones[step.riskLevel]">{{
            t(`risks.${step.riskLevel}`)
          }}</UiBadge>
        </div>
        <p v-if="step.description" class="muted verbatim"><LinkedText :text="step.description" /></p>
        <div v-if="step.expectedFiles.length + step.expectedCommands.length" class="row wrap chips">
          <code v-for="path in step.expectedFiles" :key="path" class="chip"><LinkedText :text="path" is-path /></code>
          <code v-for="line in step.expectedCommands" :key="line" class="chip">{{ showInvisible(line) }}</code>
        </div>
      </div>
    </li>
  </ol>

  <slot />

  <dl class="facts fields">
    <template v-for="field in pathFields" :key="field">
      <template v-if="plan.content[field]?.length">
        <dt>{{ t(`plan.fields.${field}`) }}</dt>
        <dd class="row wrap">
          <code v-for="path in plan.content[field]" :key="path" class="chip"
            ><template v-if="field === 'modules'">{{ showInvisible(path) }}</template
            ><LinkedText v-else :text="path" is-path
          /></code>
        </dd>
      </template>
    </template>
    <template v-for="field in textFields" :key="field">
      <template v-if="plan.content[field]?.length">
        <dt>{{ t(`plan.fields.${field}`) }}</dt>
        <dd class="stack tight">
          <p v-for="line in plan.content[field]" :key="line" class="verbatim">
            <LinkedText :text="line === STEPS_LEFT_OUT ? t('plan.stepsLeftOut') : line" />
          </p>
        </dd>
      </template>
    </template>
    <template v-if="plan.content.rollback">
      <dt>{{ t('plan.fields.rollback') }}</dt>
      <dd class="verbatim">{{ plan.content.rollback }}</dd>
    </template>
  </dl>
</template>

<style scoped>
.steps > li {
  display: flex;
  gap: 8px;
}

.steps .row {
  row-gap: 2px;
}

.number {
  flex: none;
  width: 20px;
  height: 20px;
  border: 1px solid var(--border-strong);
  border-radius: 50%;
  font-size: var(--text-xs);
  line-height: 18px;
  text-align: center;
}

.chips {
  gap: 4px;
}

.fields:empty {
  display: none;
}

.skipped {
  opacity: 0.55;
}

.steps input {
  margin-top: 3px;
}
</style>
