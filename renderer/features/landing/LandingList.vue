<script setup lang="ts">
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiResource from '../../ui/UiResource.vue';
import { landingAddress } from './addresses';
import { useFetchedLandings } from './fetched-landings';
import LandingBadge from './LandingBadge.vue';

const { projectId } = defineProps<{ projectId: string }>();
const list = useFetchedLandings(
  () => projectId,
  async (broker) => (await broker.call('landing.list', { projectId })).landings,
);
</script>

<template>
  <section v-if="list.error || list.value?.length !== 0" class="stack">
    <h2>{{ t('landing.recent') }}</h2>
    <UiResource v-slot="{ value: landings }" :of="list">
      <ul class="group" :aria-label="t('landing.recent')">
        <li v-for="landing in landings" :key="landing.id">
          <RouterLink class="row item" :to="landingAddress(landing)">
            <span class="truncate grow">{{ landing.tasks.map(({ title }) => title).join(' + ') }}</span>
            <LandingBadge :landing />
            <time class="muted small fixed" :datetime="landing.createdAt">{{ formatAge(landing.createdAt) }}</time>
          </RouterLink>
        </li>
      </ul>
    </UiResource>
  </section>
</template>

<style scoped>
.item {
  height: 38px;
  padding-inline: 14px;
  border-radius: 0;
}

time {
  min-width: 64px;
  text-align: end;
}
</style>
