<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { Layout, Part } from '@shared/domain/group';
import { MAX_PARTS } from '@shared/domain/group-rules';
import type { PlanStep } from '@shared/domain/plan';
import { computed } from 'vue';
import { t } from '../../locales';
import UiSelect from '../../ui/UiSelect.vue';
import { withOrder, withStepIn } from './layout';

/** `part` is what the broker makes of this part of the layout. It is missing while the layout is refused. */
const { number, part } = defineProps<{ number: number; steps: PlanStep[]; part?: Part }>();
const layout = defineModel<Layout>({ required: true });

const own = computed(() => layout.value[number - 1] ?? { steps: [] });
const places = computed(() =>
  Array.from({ length: Math.min(layout.value.length + 1, MAX_PARTS) }, (_, index) => ({
    value: String(index + 1),
    label: index < layout.value.length ? t('groups.team.name', { number: index + 1 }) : t('groups.split.newPart'),
  })),
);
const needs = computed(() => part?.after.filter(({ reason }) => reason !== 'chosen') ?? []);
const isNeeded = (earlier: number): boolean => needs.value.some((need) => need.part === earlier);
const granted = computed(() => {
  const { files = [], commands = [], highRisk = [] } = part?.grant ?? {};
  return [...new Set([...files, ...commands, ...highRisk.map(({ subject }) => subject)])];
});
</script>

<template>
  <li class="stack part" :aria-label="t('groups.team.name', { number })">
    <div class="row wrap">
      <strong class="grow">{{ t('groups.team.name', { number }) }}</strong>
      <span v-if="number > 1" class="muted small">{{ t('groups.split.waitsFor') }}</span>
      <label v-for="earlier in number - 1" :key="earlier" class="row small earlier">
        <input
          type="checkbox"
          :aria-label="t('groups.split.waitForPart', { number: earlier })"
          :checked="isNeeded(earlier) || own.after?.includes(earlier)"
          :disabled="isNeeded(earlier)"
          @change="layout = withOrder(layout, number, earlier, ($event.target as HTMLInputElement).checked)"
        />{{ earlier }}
      </label>
    </div>
    <div v-for="step in own.steps" :key="step" class="row">
      <span class="grow">{{ step }}. {{ steps[step - 1]?.title }}</span>
      <div class="fixed place">
        <UiSelect
          :model-value="String(number)"
          :label="t('groups.split.partOfStep', { step })"
          :options="places"
          @update:model-value="layout = withStepIn(layout, step, Number($event))"
        />
      </div>
    </div>
    <p v-for="{ part: earlier, reason, subject } in needs" :key="earlier" class="muted small">
      {{ t(`groups.reasons.${reason}`, { part: earlier, subject: showInvisible(subject) }) }}
    </p>
    <div v-if="granted.length > 0" class="row wrap granted">
      <span class="muted small">{{ t('groups.split.allowed') }}</span>
      <code v-for="subject in granted" :key="subject" class="chip">{{ showInvisible(subject) }}</code>
    </div>
  </li>
</template>

<style scoped>
.part.part {
  gap: 5px;
  padding: 10px 12px;
}

.earlier,
.granted {
  gap: 4px;
}

.place {
  width: 116px;
}
</style>
