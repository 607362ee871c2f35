<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { Scale, Users } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import AttemptsDialog from './AttemptsDialog.vue';
import type { Approval } from './fetched-groups';
import SplitDialog from './SplitDialog.vue';

const { approval = {} } = defineProps<{ task: Task; approval?: Approval }>();
const open = ref<'team' | 'attempts' | null>(null);
</script>

<template>
  <template v-if="task.plan && task.actions.includes('approve')">
    <UiButton v-if="task.plan.content.steps.length > 1" :icon="Users" @click="open = 'team'">
      {{ t('groups.team.offer') }}
    </UiButton>
    <UiButton :icon="Scale" @click="open = 'attempts'">{{ t('groups.attempts.offer') }}</UiButton>
    <SplitDialog v-if="open === 'team'" :task :steps="task.plan.content.steps" :approval @close="open = null" />
    <AttemptsDialog v-if="open === 'attempts'" :task :approval @close="open = null" />
  </template>
</template>
