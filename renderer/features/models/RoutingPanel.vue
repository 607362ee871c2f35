<script setup lang="ts">
import type { BrokerProtocol } from '@shared/api';
import type { ModelOverview } from '@shared/api/models';
import type { Route } from '@shared/domain/model-routing';
import { type ModelDuty, routingStrategies } from '@shared/domain/model-terms';
import type { Params } from '@shared/rpc/peer';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatDuration } from '../../locales/format';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiChoice from '../../ui/UiChoice.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import FigureTable from '../usage/FigureTable.vue';
import { useModels } from './store';

/** No name or tag is a space alone, and an option's value may not be empty. */
const UNSET = ' ';

const { overview } = defineProps<{ overview: ModelOverview }>();
const models = useModels();
const changing = useAction();
const routes = useFetched(
  (broker) => broker.call('models.routes', {}),
  () => overview,
);

const strategies = computed(() =>
  routingStrategies.map((value) => ({
    value,
    label: t(`router.strategies.${value}.label`),
    hint: t(`router.strategies.${value}.hint`),
  })),
);
const tags = computed(() => {
  const known = new Set([
    ...overview.profiles.flatMap((profile) => profile.tags ?? []),
    overview.routing.tag ?? UNSET,
    UNSET,
  ]);
  return [...known].sort().map((value) => ({ value, label: value === UNSET ? t('router.anyTag') : value }));
});

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const time = (milliseconds: number | null): string => (milliseconds === null ? '–' : formatDuration(milliseconds));
const headings = computed(() =>
  (['name', 'where', 'price', 'capability', 'succeeded', 'firstToken', 'reply'] as const).map((name) =>
    t(`router.columns.${name}`),
  ),
);
const figures = computed(() =>
  (routes.value?.candidates ?? []).map(({ name, local, price, capability, record }) => ({
    key: name,
    cells: [
      name,
      t(local ? 'router.local' : 'router.remote'),
      price === null ? '–' : `$${Number(price.toFixed(3))}`,
      percent(capability),
      record.requests > 0 ? `${record.requests - record.failures}/${record.requests}` : '–',
      time(record.firstTokenMs),
      time(record.durationMs),
    ],
  })),
);

function choicesFor(duty: ModelDuty): { value: string; label: string }[] {
  const able = overview.profiles.filter(({ embeddings }) => !embeddings || duty === 'embedding');
  return [{ value: UNSET, label: t('router.unassigned') }, ...able.map(({ name }) => ({ value: name, label: name }))];
}

function explain({ reason, order: [first = '', ...rest], skipped }: Route): string {
  return [
    t(`router.reasons.${reason}`, { name: first }),
    ...(rest.length > 0 ? [t('router.then', { names: rest.join(', ') })] : []),
    ...skipped.map(({ name, why }) => t(`router.barriers.${why}`, { name })),
  ].join(' ');
}

const assign = (duty: ModelDuty, name: string): Promise<boolean> =>
  changing.run(() => models.change('models.assign', { duty, name: name === UNSET ? null : name }));
const set = (changes: Params<BrokerProtocol, 'models.setRouting'>): Promise<boolean> =>
  changing.run(() => models.change('models.setRouting', changes));
</script>

<template>
  <UiEmpty v-if="overview.profiles.length === 0" :title="t('router.empty')" />
  <template v-else>
    <UiError v-if="changing.error" :error="changing.error" />
    <section class="stack">
      <h2>{{ t('router.roles') }}</h2>
      <UiResource v-slot="{ value }" :of="routes">
        <ul class="group" :aria-label="t('router.roles')">
          <li v-for="route in value.routes" :key="route.duty" class="duty">
            <div>
              <p class="medium">{{ t(`purposes.${route.duty}`) }}</p>
              <p class="muted small">{{ explain(route) }}</p>
            </div>
            <UiSelect
              :model-value="overview.routing.assignments[route.duty] ?? UNSET"
              :label="t(`purposes.${route.duty}`)"
              :options="choicesFor(route.duty)"
              :disabled="!may('configure')"
              @update:model-value="assign(route.duty, $event)"
            />
          </li>
        </ul>
      </UiResource>
    </section>
    <section class="stack">
      <h2>{{ t('router.title') }}</h2>
      <UiChoice
        :model-value="overview.routing.strategy"
        inline
        :label="t('router.title')"
        :options="strategies"
        :disabled="!may('configure')"
        @update:model-value="set({ strategy: $event })"
      />
      <label v-for="name in ['fallback', 'allowRemote'] as const" :key="name" class="row">
        <input
          type="checkbox"
          :checked="overview.routing[name]"
          :disabled="!may('configure')"
          @change="set({ [name]: !overview.routing[name] })"
        />
        {{ t(`router.${name}`) }}
      </label>
      <div v-if="tags.length > 1" class="row">
        <UiSelect
          quiet
          :model-value="overview.routing.tag ?? UNSET"
          :label="t('router.tag')"
          :options="tags"
          :disabled="!may('configure')"
          @update:model-value="set({ tag: $event === UNSET ? null : $event })"
        />
      </div>
    </section>
    <section class="stack">
      <h2>{{ t('router.record') }}</h2>
      <FigureTable :label="t('router.record')" :headings :rows="figures" :text-columns="2" />
      <p class="muted small">{{ t('router.recordHint') }}</p>
    </section>
  </template>
</template>

<style scoped>
.duty {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 200px;
  align-items: center;
  gap: 16px;
  padding: 8px 10px 8px 14px;
}
</style>
