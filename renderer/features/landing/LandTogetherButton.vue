<script setup lang="ts">
import { MIN_LANDED_TASKS } from '@shared/domain/landing-rules';
import { Merge } from '@lucide/vue';
import { computed } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { useTasks } from '../tasks/store';
import { pickerAddress } from './addresses';
import { landableAmong } from './candidates';

const { projectId } = defineProps<{ projectId: string }>();
const router = useRouter();
const tasks = useTasks();
const count = computed(() => landableAmong(tasks.newestFirst, projectId).length);
</script>

<template>
  <UiButton :icon="Merge" needs="edit" @click="router.push(pickerAddress(projectId))">
    {{ t('landing.title') }}
    <UiBadge v-if="count >= MIN_LANDED_TASKS" tone="accent">{{ t('landing.readyCount', { count }) }}</UiBadge>
  </UiButton>
</template>
