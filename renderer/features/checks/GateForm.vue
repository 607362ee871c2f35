<script setup lang="ts">
import type { QualityGate } from '@shared/domain/checks';
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import { checksOf } from '@shared/domain/project-checks';
import { type Severity, severities } from '@shared/domain/review';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';

const { project, saved } = defineProps<{ project: Project; saved: QualityGate }>();
const emit = defineEmits<{ saved: [] }>();
const { broker } = useConnection();
const tasks = useTasks();
const saving = useAction();

const ticked = ref<string[]>([]);
const another = ref('');
const coverage = ref<number | ''>('');
const severity = ref<Severity | 'any'>('any');
watch(
  () => saved,
  ({ requiredChecks, minCoverage, maxSeverity }) => {
    ticked.value = [...requiredChecks];
    another.value = '';
    coverage.value = minCoverage ?? '';
    severity.value = maxSeverity ?? 'any';
  },
  { immediate: true },
);

const offered = computed(() => [...new Set([...checksOf(project).map(formatCommand), ...saved.requiredChecks])]);
const severityOptions = computed(() => [
  { value: 'any' as const, label: t('gate.form.anySeverity') },
  ...severities.map((value) => ({ value, label: t(`review.severities.${value}`) })),
]);
const gate = computed<QualityGate>(() => ({
  requiredChecks: [...ticked.value, another.value.trim()].filter(Boolean),
  minCoverage: coverage.value === '' ? null : coverage.value,
  maxSeverity: severity.value === 'any' ? null : severity.value,
}));
const isChanged = computed(() => {
  const terms = ({ requiredChecks, minCoverage, maxSeverity }: QualityGate): string =>
    JSON.stringify([requiredChecks, minCoverage, maxSeverity]);
  return terms(gate.value) !== terms(saved);
});

function save(): Promise<boolean> {
  return saving.run(async () => {
    await broker.call('checks.setGate', { projectId: project.id, gate: gate.value });
    emit('saved');
    // Changes that wait are judged by the new gate, and no event says so.
    await tasks.listing.reload();
  });
}
</script>

<template>
  <form class="stack" :aria-label="t('gate.title')" @submit.prevent="save">
    <UiField v-slot="{ id }" :label="t('gate.form.required')">
      <label v-for="line in offered" :key="line" class="row">
        <input v-model="ticked" type="checkbox" :value="line" /><code class="truncate">{{ line }}</code>
      </label>
      <input :id v-model="another" class="input code" spellcheck="false" :placeholder="t('gate.form.another')" />
    </UiField>
    <div class="limits">
      <UiField v-slot="{ id }" :label="t('gate.form.coverage')" :hint="t('gate.form.coverageHint')">
        <input :id v-model="coverage" class="input" type="number" min="0" max="100" step="any" />
      </UiField>
      <UiField v-slot="{ id }" :label="t('gate.form.severity')" :hint="t('gate.form.severityHint')">
        <UiSelect :id v-model="severity" :label="t('gate.form.severity')" :options="severityOptions" />
      </UiField>
    </div>
    <UiError v-if="saving.error" :error="saving.error" />
    <div class="row">
      <UiButton type="submit" :busy="saving.busy" :disabled="!isChanged" needs="configure">{{
        t('gate.form.save')
      }}</UiButton>
    </div>
  </form>
</template>

<style scoped>
.limits {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  gap: 12px;
}
</style>
