<script setup lang="ts">
import { computed } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import IndexState from '../project-index/IndexState.vue';
import { isWorking } from '../project-index/status';
import { useProjects } from '../projects/store';

const PROJECTS_SHOWN = 3;
const POLL_MS = 1000;

const [router, projects] = [useRouter(), useProjects()];
const projectIds = computed(() => projects.list.value?.slice(0, PROJECTS_SHOWN).map(({ id }) => id) ?? []);
const indexes = useFetched(
  (broker) => broker.call('home.indexes', { projectIds: projectIds.value }),
  () => projectIds.value.join(),
);

usePolling(indexes, () => Boolean(indexes.value?.some(({ status }) => status && isWorking(status))) && POLL_MS);
</script>

<template>
  <h3 class="caption">{{ t('homePage.index') }}</h3>
  <UiResource v-slot="{ value }" :of="indexes">
    <p v-if="value.length === 0" class="muted small">{{ t('homePage.noIndex') }}</p>
    <ul v-else :aria-label="t('homePage.index')">
      <li v-for="{ projectId, status, isStored } in value" :key="projectId">
        <button
          class="row item"
          :title="translate(status?.problems[0]?.message) || undefined"
          @click="router.push(`/projects/${projectId}/index`)"
        >
          <span class="truncate grow">{{ projects.find(projectId)?.name }}</span>
          <IndexState v-if="status" :status />
          <span v-else class="muted small fixed">
            {{ t(isStored ? 'homePage.indexStored' : 'homePage.indexMissing') }}
          </span>
        </button>
      </li>
    </ul>
  </UiResource>
</template>

<style scoped>
ul {
  margin: 0 -8px -4px;
}
</style>
