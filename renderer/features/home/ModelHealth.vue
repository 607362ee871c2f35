<script setup lang="ts">
import type { ConnectionTest } from '@shared/domain/model';
import { CircleAlert, CircleCheck, CircleDashed } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useModels } from '../models/store';
import TestResult from '../models/TestResult.vue';

const { broker, listen } = useConnection();
const models = useModels();
const testing = useAction();
const tested = shallowRef<ConnectionTest | null>(null);
const model = computed(() => models.overview.value?.active?.model);
const last = useFetched(
  async () => (model.value ? broker.call('home.lastRequest', { model: model.value }) : null),
  model,
);
listen({ event: ({ type }) => void (type === 'status-changed' && last.reload()) });

const state = computed(() => {
  if (!last.value) return { icon: CircleDashed, tone: 'neutral', text: t('homePage.notAsked') };
  const { errorCode, startedAt } = last.value;
  const age = formatAge(startedAt);
  return errorCode
    ? { icon: CircleAlert, tone: 'danger', text: `${t(`errors.${errorCode}`)} · ${age}` }
    : { icon: CircleCheck, tone: 'success', text: t('homePage.answered', { age }) };
});

async function test(): Promise<void> {
  tested.value = null;
  await testing.run(async () => (tested.value = await broker.call('models.test', {})));
  await last.reload();
}

useCommands(() => [
  model.value !== undefined && {
    id: 'home.testModel',
    group: t('homePage.model'),
    title: t('homePage.test'),
    run: test,
  },
]);
</script>

<template>
  <h3 class="caption">{{ t('homePage.model') }}</h3>
  <UiResource :of="models.overview">
    <RouterLink v-if="!model" class="link" to="/models">{{ t('homePage.noModel') }}</RouterLink>
    <UiResource v-else :of="last">
      <div class="row">
        <component :is="state.icon" class="toned" :data-tone="state.tone" />
        <div class="grow">
          <p class="truncate" :title="model">{{ model }}</p>
          <p class="muted small">{{ state.text }}</p>
        </div>
        <UiButton :busy="testing.busy" :title="t('homePage.testHint')" @click="test">{{ t('homePage.test') }}</UiButton>
      </div>
      <UiError v-if="testing.error" :error="testing.error" />
      <TestResult v-if="tested" :test="tested" />
    </UiResource>
  </UiResource>
</template>
