<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import CheckResults from './CheckResults.vue';
import RerunButton from './RerunButton.vue';

defineProps<{ task: Task }>();
const router = useRouter();
const rerunning = useAction();
</script>

<template>
  <UiEmpty v-if="task.checks.length === 0" :title="t('problems.none')" :hint="t('problems.noneHint')" />
  <div v-else class="scroll row problems">
    <div class="stack grow">
      <UiError v-if="rerunning.error" :error="rerunning.error" />
      <CheckResults :task />
    </div>
    <RerunButton :task :action="rerunning" @started="(taskId) => router.push(`/tasks/${taskId}`)" />
  </div>
</template>

<style scoped>
.problems {
  align-items: flex-start;
  padding: 10px 16px;
}
</style>
