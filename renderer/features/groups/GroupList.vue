<script setup lang="ts">
import { Scale, Users } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import UiResource from '../../ui/UiResource.vue';
import { groupAddress, useFetchedGroups } from './fetched-groups';
import GroupBadge from './GroupBadge.vue';

const { projectId } = defineProps<{ projectId: string }>();
const list = useFetchedGroups(
  (task) => task.projectId === projectId,
  async (broker) => (await broker.call('groups.list', { projectId })).groups,
);
</script>

<template>
  <section v-if="list.error || list.value?.length" class="stack">
    <h2>{{ t('groups.recent') }}</h2>
    <UiResource v-slot="{ value: groups }" :of="list">
      <ul class="group" :aria-label="t('groups.recent')">
        <li v-for="group in groups" :key="group.id">
          <RouterLink class="row item entry" :to="groupAddress(group)">
            <component :is="group.kind === 'team' ? Users : Scale" class="muted" />
            <span class="truncate grow">{{ group.title }}</span>
            <span class="muted small fixed">{{ group.done }}/{{ group.size }}</span>
            <GroupBadge :status="group.status" />
            <time class="muted small fixed" :datetime="group.createdAt">{{ formatAge(group.createdAt) }}</time>
          </RouterLink>
        </li>
      </ul>
    </UiResource>
  </section>
</template>

<style scoped>
.entry {
  height: 38px;
  padding: 0 14px;
  border-radius: 0;
}
</style>
