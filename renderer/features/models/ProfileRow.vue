<script setup lang="ts">
import type { ModelOverview } from '@shared/api/models';
import type { ConnectionTest, ModelProfile } from '@shared/domain/model';
import { Trash } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';
import { useModels } from './store';
import TestResult from './TestResult.vue';

const { profile } = defineProps<{ profile: ModelProfile; overview: ModelOverview }>();
const { broker } = useConnection();
const models = useModels();
const testing = useAction();
const changing = useAction();
const result = shallowRef<ConnectionTest | null>(null);
const confirming = ref(false);

async function test(): Promise<void> {
  result.value = null;
  result.value = await broker.call('models.test', { name: profile.name });
}
</script>

<template>
  <li class="stack profile">
    <div class="row">
      <div class="grow">
        <div class="row">
          <span class="medium truncate">{{ profile.name }}</span>
          <template v-if="overview.defaultProfile === profile.name">
            <UiBadge v-if="overview.active?.source === 'profile'" tone="success">{{ t('models.inUse') }}</UiBadge>
            <UiBadge v-else>{{ t('models.default') }}</UiBadge>
          </template>
        </div>
        <p class="muted small truncate">
          {{ profile.model }} · {{ profile.baseUrl }} · {{ t(`models.keySources.${profile.keySource}`) }}
          <template v-if="profile.prices">· {{ t('prices.both', { ...profile.prices }) }}</template>
        </p>
      </div>
      <UiButton v-if="overview.defaultProfile !== profile.name" @click="changing.run(() => models.use(profile.name))">
        {{ t('models.use') }}
      </UiButton>
      <UiButton :busy="testing.busy" @click="testing.run(test)">{{ t('models.testShort') }}</UiButton>
      <UiButton variant="quiet" :icon="Trash" :label="t('models.remove')" @click="confirming = true" />
    </div>
    <UiError v-if="changing.error" :error="changing.error" />
    <UiError v-if="testing.error" :error="testing.error" />
    <TestResult v-if="result" :test="result" />
    <UiConfirm
      v-if="confirming"
      :title="t('models.removeTitle', { name: profile.name })"
      :description="t('models.removeEffect')"
      :confirm-label="t('models.remove')"
      @confirm="changing.run(() => models.remove(profile.name))"
      @close="confirming = false"
    />
  </li>
</template>

<style scoped>
.profile {
  padding: 10px 10px 10px 14px;
}
</style>
