<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Scale, Users } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { groupAddress } from './fetched-groups';

defineProps<{ task: Task }>();
</script>

<template>
  <div v-if="task.group" class="row small banner" role="note">
    <component :is="task.group.kind === 'team' ? Users : Scale" class="muted" />
    <span class="truncate">
      {{
        task.group.number === null
          ? t(`groups.${task.group.kind}.holder`)
          : t(`groups.${task.group.kind}.member`, { number: task.group.number })
      }}
    </span>
    <RouterLink class="link medium fixed" :to="groupAddress(task.group)">
      {{ t(`groups.${task.group.kind}.open`) }}
    </RouterLink>
  </div>
</template>

<style scoped>
.banner {
  flex: none;
  padding: 5px 16px;
  border-bottom: 1px solid var(--border);
  background: var(--sunken);
}
</style>
