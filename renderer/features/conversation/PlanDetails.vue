<script setup lang="ts">
import type { PlanVersion } from '@shared/domain/plan';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiCallout from '../../ui/UiCallout.vue';

defineProps<{ plan: PlanVersion; inPlace: boolean }>();

const pathFields = ['filesToChange', 'filesToCreate', 'filesToDelete', 'modules'] as const;
const textFields = ['knownFacts', 'assumptions', 'nonGoals', 'verification', 'risks', 'openQuestions'] as const;
</script>

<template>
  <ol class="stack steps">
    <li v-for="(step, index) in plan.content.steps" :key="index">
      <span class="muted number">{{ index + 1 }}</span>
      <div class="stack tight grow">
        <div class="row wrap">
          <span class="medium">{{ step.title }}</span>
          <span class="muted small">{{ t(`plan.stepKinds.${step.kind}`) }}</span>
          <UiBadge v-if="step.riskLevel" :tone="severityTones[step.riskLevel]">{{
            t(`risks.${step.riskLevel}`)
          }}</UiBadge>
        </div>
        <p v-if="step.description" class="muted verbatim">{{ step.description }}</p>
        <div v-if="step.expectedFiles.length + step.expectedCommands.length" class="row wrap chips">
          <code v-for="item in [...step.expectedFiles, ...step.expectedCommands]" :key="item" class="chip">{{
            item
          }}</code>
        </div>
      </div>
    </li>
  </ol>

  <section class="stack grant" :aria-label="t('plan.grant')">
    <h4 class="small">{{ t('plan.grant') }}</h4>
    <dl class="facts">
      <template v-for="list in ['files', 'commands'] as const" :key="list">
        <dt>{{ t(`plan.granted.${list}`) }}</dt>
        <dd class="row wrap">
          <code v-for="item in plan.grant[list]" :key="item" class="chip">{{ item }}</code>
          <span v-if="plan.grant[list].length === 0" class="muted">{{ t('common.none') }}</span>
        </dd>
      </template>
    </dl>
    <UiCallout v-if="inPlace" tone="warning">{{ t('inPlace.warning') }}</UiCallout>
    <p v-else class="muted small">{{ t('plan.grantHint') }}</p>
  </section>

  <dl class="facts fields">
    <template v-for="field in pathFields" :key="field">
      <template v-if="plan.content[field]?.length">
        <dt>{{ t(`plan.fields.${field}`) }}</dt>
        <dd class="row wrap">
          <code v-for="path in plan.content[field]" :key="path" class="chip">{{ path }}</code>
        </dd>
      </template>
    </template>
    <template v-for="field in textFields" :key="field">
      <template v-if="plan.content[field]?.length">
        <dt>{{ t(`plan.fields.${field}`) }}</dt>
        <dd class="stack tight">
          <p v-for="line in plan.content[field]" :key="line" class="verbatim">{{ line }}</p>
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

.grant {
  gap: 6px;
  padding: 9px 12px;
  border-radius: 8px;
  background: var(--sunken);
}

.grant .facts {
  grid-template-columns: 92px minmax(0, 1fr);
}
</style>
