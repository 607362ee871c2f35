<script setup lang="ts">
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTabs from '../../ui/UiTabs.vue';
import DebugMode from '../usage/DebugMode.vue';
import UsagePanel from '../usage/UsagePanel.vue';
import { useModelJobs } from './jobs';
import ModelSetup from './ModelSetup.vue';
import ModelTrials from './ModelTrials.vue';
import ProfileRow from './ProfileRow.vue';
import RoutingPanel from './RoutingPanel.vue';
import { useModels } from './store';

const tabNames = ['profiles', 'routing', 'usage', 'debug'] as const;

const models = useModels();
const tab = ref<(typeof tabNames)[number]>('profiles');
const tabs = computed(() => tabNames.map((value) => ({ value, label: t(`models.tabs.${value}`) })));
// The command line may have changed the profiles, or begun a pull.
void models.overview.reload();
void useModelJobs().follow();
</script>

<template>
  <UiPage :title="t('nav.models')" :description="t('models.description')">
    <UiResource v-slot="{ value: overview }" :of="models.overview">
      <UiCallout v-if="overview.routing.debug" tone="warning" role="status">{{ t('rawRequests.warning') }}</UiCallout>
      <UiCallout v-if="overview.active?.source === 'environment'" tone="accent">
        <ModelTrials :subject="overview.active.model" chats>
          <strong>{{ t('models.environmentInForce', { model: overview.active.model }) }}</strong>
          <p class="muted">{{ t('models.environmentHint') }}</p>
        </ModelTrials>
      </UiCallout>
      <UiTabs v-model="tab" :label="t('nav.models')" :tabs>
        <div class="sections">
          <template v-if="tab === 'profiles'">
            <section v-if="overview.profiles.length" class="stack">
              <h2>{{ t('models.profiles') }}</h2>
              <ul class="group" :aria-label="t('models.profiles')">
                <ProfileRow v-for="profile in overview.profiles" :key="profile.name" :profile :overview />
              </ul>
            </section>
            <section class="stack">
              <h2>{{ t(overview.profiles.length ? 'models.add' : 'models.addFirst') }}</h2>
              <ModelSetup :overview />
            </section>
          </template>
          <RoutingPanel v-else-if="tab === 'routing'" :overview />
          <UsagePanel v-else-if="tab === 'usage'" />
          <DebugMode v-else @changed="models.overview.reload" />
        </div>
      </UiTabs>
    </UiResource>
  </UiPage>
</template>

<style scoped>
.sections {
  display: flex;
  flex-direction: column;
  gap: 24px;
  padding-top: 20px;
}
</style>
