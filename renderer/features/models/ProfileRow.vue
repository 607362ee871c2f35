<script setup lang="ts">
import type { ModelOverview } from '@shared/api/models';
import type { ModelProfile } from '@shared/domain/model';
import { DEFAULT_KEY_VARIABLE, modelDuties } from '@shared/domain/model-terms';
import { Pencil, Trash } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import ModelSetup from './ModelSetup.vue';
import ModelTrials from './ModelTrials.vue';
import { useModels } from './store';

const { profile, overview } = defineProps<{ profile: ModelProfile; overview: ModelOverview }>();
const models = useModels();
const changing = useAction();
const confirming = ref(false);
const editing = ref(false);

const isDefault = computed(() => overview.defaultProfile === profile.name);
const isInUse = computed(() => overview.active?.source === 'profile' && overview.active.name === profile.name);
const duties = computed(() => modelDuties.filter((duty) => overview.routing.assignments[duty] === profile.name));
const facts = computed(() => {
  const { model, baseUrl, keySource, keyVariable = DEFAULT_KEY_VARIABLE, prices, tags = [] } = profile;
  const price = prices ? [t('prices.both', { input: prices.input, output: prices.output })] : [];
  return [model, baseUrl, t(`models.keySources.${keySource}`, { variable: keyVariable }), ...price, ...tags].join(
    ' · ',
  );
});

const change = (method: 'models.use' | 'models.remove'): Promise<boolean> =>
  changing.run(() => models.change(method, { name: profile.name }));
</script>

<template>
  <li class="stack profile">
    <ModelTrials
      :subject="profile.name"
      :profile="profile.name"
      :last-check="profile.lastCheck"
      :free="profile.local && !profile.prices"
      :chats="!profile.embeddings"
    >
      <div class="row wrap">
        <span class="medium truncate">{{ profile.name }}</span>
        <UiBadge v-if="isInUse" tone="success">{{ t('models.inUse') }}</UiBadge>
        <UiBadge v-else-if="isDefault">{{ t('models.default') }}</UiBadge>
        <UiBadge v-for="duty in duties" :key="duty" tone="accent">{{ t(`purposes.${duty}`) }}</UiBadge>
      </div>
      <p class="muted small truncate" :title="facts">{{ facts }}</p>
      <template #before>
        <UiButton v-if="!isDefault && !profile.embeddings" needs="configure" @click="change('models.use')">{{
          t('models.use')
        }}</UiButton>
      </template>
      <template #after>
        <UiButton
          variant="quiet"
          :icon="Pencil"
          :label="t('models.edit')"
          needs="configure"
          @click="editing = !editing"
        />
        <UiButton
          variant="quiet"
          :icon="Trash"
          :label="t('models.remove')"
          needs="configure"
          @click="confirming = true"
        />
      </template>
    </ModelTrials>
    <UiError v-if="changing.error" :error="changing.error" />
    <ModelSetup v-if="editing" :overview :edited="profile" @done="editing = false" />
    <UiConfirm
      v-if="confirming"
      :title="t('models.removeTitle', { name: profile.name })"
      :description="t('models.removeEffect')"
      :confirm-label="t('models.remove')"
      @confirm="change('models.remove')"
      @close="confirming = false"
    />
  </li>
</template>

<style scoped>
.profile {
  padding: 10px 10px 10px 14px;
}
</style>
