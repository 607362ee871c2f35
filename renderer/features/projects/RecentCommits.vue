<script setup lang="ts">
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import HomeSection from '../home/HomeSection.vue';

const COMMITS_SHOWN = 5;

/** The log is read again when `head` moves. */
const { projectId, head } = defineProps<{ projectId: string; head?: string | null }>();
const log = useFetched(
  (broker) => broker.call('git.log', { projectId, limit: COMMITS_SHOWN }),
  () => head,
);
</script>

<template>
  <HomeSection :title="t('projectOverview.commits')">
    <UiResource v-slot="{ value: { commits } }" :of="log">
      <p v-if="commits.length === 0" class="muted">{{ t('projectOverview.noCommits') }}</p>
      <ul v-else class="flush">
        <li v-for="{ id, subject, author, time } in commits" :key="id">
          <RouterLink
            class="row item"
            :to="{ path: `/projects/${projectId}/git`, query: { commit: id } }"
            :title="`${subject}\n${author}`"
          >
            <code class="muted fixed">{{ id.slice(0, 7) }}</code>
            <span class="truncate grow">{{ subject }}</span>
            <time class="muted small fixed" :datetime="time">{{ formatAge(time) }}</time>
          </RouterLink>
        </li>
      </ul>
    </UiResource>
  </HomeSection>
</template>

<style scoped>
.flush {
  margin: -4px -8px;
}
</style>
