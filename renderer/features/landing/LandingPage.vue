<script setup lang="ts">
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import { pickerAddress } from './addresses';
import { useFetchedLandings } from './fetched-landings';
import LandingBadge from './LandingBadge.vue';
import LandingChecks from './LandingChecks.vue';
import LandingConflicts from './LandingConflicts.vue';
import LandingOutcome from './LandingOutcome.vue';
import LandingTasks from './LandingTasks.vue';
import { standingOf } from './standing';

const { projectId, landingId } = defineProps<{ projectId: string; landingId: string }>();
const fetched = useFetchedLandings(
  () => projectId,
  (broker) => broker.call('landing.get', { landingId }),
);
</script>

<template>
  <UiResource v-slot="{ value: landing }" :of="fetched">
    <UiPage :title="t('landing.heading', { count: landing.tasks.length })">
      <template #description>
        <p class="muted">
          <RouterLink class="link" :to="pickerAddress(projectId)">{{ t('landing.recent') }}</RouterLink>
          · <time :datetime="landing.createdAt">{{ formatAge(landing.createdAt) }}</time>
        </p>
      </template>
      <template #actions><LandingBadge :landing role="status" :aria-label="t('landing.status')" /></template>
      <div class="stack cards">
        <LandingOutcome :landing />
        <LandingConflicts v-if="standingOf(landing) === 'conflict'" :landing />
        <LandingChecks v-if="landing.checks.length > 0" :landing />
        <LandingTasks :landing />
      </div>
    </UiPage>
  </UiResource>
</template>

<style scoped>
.cards {
  gap: 14px;
}
</style>
