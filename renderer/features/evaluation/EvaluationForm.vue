<script setup lang="ts">
import type { Evaluation } from '@shared/domain/evaluation';
import { defaultMinutes, MAX_JOBS, MAX_MINUTES, suiteLanguages } from '@shared/domain/evaluation-terms';
import { Play } from '@lucide/vue';
import { computed, reactive, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useModels } from '../models/store';
import { chatProfiles } from '../settings/profiles';

const kinds = ['score', 'predictions', 'harnessTest'] as const;
const paths = ['instances', 'predictions', 'repositories', 'cloneFrom'] as const;
const placeholders = {
  instances: '/…/instances.jsonl',
  predictions: '/…/predictions.jsonl',
  repositories: '/…/clones',
  cloneFrom: 'https://github.com',
};
/** Saved models are offered behind a prefix, so that no name can be taken for this. */
const USUAL = 'usual';
const SAVED = 'saved:';

const emit = defineEmits<{ begun: [id: string] }>();
const { broker } = useConnection();
const models = useModels();
const suite = useFetched(() => broker.call('evaluation.suite', {}));
const starting = useAction();

const kind = ref<Evaluation['kind']>('score');
const form = reactive({ model: USUAL, tasks: 'all', instanceIds: '', minutes: '' as number | '', jobs: 1 });
const swebench = reactive({ instances: '', predictions: '', repositories: '', cloneFrom: '' });

const kindOptions = computed(() =>
  kinds.map((value) => ({ value, label: t(`evaluation.kinds.${value}`), hint: t(`evaluation.kindHints.${value}`) })),
);
const modelOptions = computed(() => [
  { value: USUAL, label: t('evaluation.usualModel') },
  ...chatProfiles(models.overview.value).map(({ value, label }) => ({ value: SAVED + value, label })),
]);
const taskOptions = computed(() => [
  { value: 'all', label: t('evaluation.allTasks') },
  ...suiteLanguages.map((value) => ({ value, label: t(`evaluation.languages.${value}`) })),
  ...(suite.value ?? []).map(({ id }) => ({ value: id, label: id })),
]);

function begin(unconfined: boolean): Promise<Evaluation> {
  const scripted = kind.value === 'harnessTest';
  const profile = scripted || form.model === USUAL ? undefined : form.model.slice(SAVED.length);
  const common = { profile, minutes: form.minutes || undefined, jobs: form.jobs, unconfined };
  if (kind.value !== 'predictions')
    return broker.call('evaluation.start', { ...common, scripted, only: form.tasks === 'all' ? [] : [form.tasks] });
  const { instances, predictions, repositories, cloneFrom } = swebench;
  return broker.call('evaluation.predict', {
    ...common,
    only: form.instanceIds.split(/[\s,]+/).filter(Boolean),
    swebench: { instances, predictions, repositories: repositories || undefined, cloneFrom: cloneFrom || undefined },
  });
}

function start(unconfined = false): Promise<boolean> {
  return starting.run(async () => emit('begun', (await begin(unconfined)).id));
}
</script>

<template>
  <form class="stack" :aria-label="t('evaluation.new')" @submit.prevent="start()">
    <UiChoice v-model="kind" inline :label="t('evaluation.new')" :options="kindOptions" />
    <div v-if="kind === 'predictions'" class="paths">
      <UiField v-for="name in paths" :key="name" v-slot="{ id }" :label="t(`evaluation.fields.${name}`)">
        <input
          :id
          v-model.trim="swebench[name]"
          class="input code"
          spellcheck="false"
          :required="name === 'instances' || name === 'predictions'"
          :placeholder="placeholders[name]"
        />
      </UiField>
    </div>
    <div class="row wrap fields">
      <div v-if="kind !== 'harnessTest'" class="stack tight grow wide">
        <span class="small medium" aria-hidden="true">{{ t('evaluation.model') }}</span>
        <UiSelect v-model="form.model" :label="t('evaluation.model')" :options="modelOptions" />
      </div>
      <UiField v-if="kind === 'predictions'" v-slot="{ id }" class="grow wide" :label="t('evaluation.instanceIds')">
        <input :id v-model="form.instanceIds" class="input" :placeholder="t('evaluation.allInstances')" />
      </UiField>
      <div v-else class="stack tight grow wide">
        <span class="small medium" aria-hidden="true">{{ t('evaluation.tasks') }}</span>
        <UiSelect v-model="form.tasks" :label="t('evaluation.tasks')" :options="taskOptions" />
      </div>
      <UiField v-slot="{ id }" class="narrow" :label="t('evaluation.minutes')">
        <input
          :id
          v-model="form.minutes"
          class="input"
          type="number"
          min="1"
          :max="MAX_MINUTES"
          :placeholder="String(defaultMinutes[kind === 'predictions' ? 'swebench' : 'suite'])"
        />
      </UiField>
      <UiField v-slot="{ id }" class="narrow" :label="t('evaluation.jobs')">
        <input :id v-model="form.jobs" class="input" type="number" min="1" :max="MAX_JOBS" required />
      </UiField>
      <UiButton variant="primary" type="submit" :icon="Play" :busy="starting.busy" needs="configure">{{
        t('evaluation.start')
      }}</UiButton>
    </div>
    <UiError v-if="starting.error" :error="starting.error">
      <UiButton v-if="starting.error.context.needsSandbox" variant="danger" needs="configure" @click="start(true)">
        {{ t('evaluation.startUnconfined') }}
      </UiButton>
    </UiError>
  </form>
</template>

<style scoped>
.paths {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 10px 8px;
}

.fields {
  align-items: end;
}

.wide {
  min-width: 150px;
}

.narrow {
  width: 92px;
}
</style>
