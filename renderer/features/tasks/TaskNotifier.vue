<script setup lang="ts">
import { waitsForUser } from '@shared/domain/approvals';
import { onUnmounted, watchEffect } from 'vue';
import { t } from '../../locales';
import { useCommands } from '../commands/registry';
import { useNotices } from './notices';
import { useTasks } from './store';
import TaskToast from './TaskToast.vue';

const tasks = useTasks();
const { toasts, mayAsk, ask, dismiss, show } = useNotices();

const title = document.title;
watchEffect(() => {
  const count = tasks.newestFirst.filter(waitsForUser).length;
  document.title = count > 0 ? `(${count}) ${title}` : title;
});
onUnmounted(() => (document.title = title));

useCommands(() => {
  const group = t('notifier.label');
  const closeAll = (): void => toasts.value.forEach(({ id }) => dismiss(id));
  return [
    mayAsk.value && { id: 'notifications.allow', group, title: t('notifier.allow'), run: ask },
    toasts.value.length > 0 && { id: 'notifications.close', group, title: t('notifier.close'), run: closeAll },
  ];
});
</script>

<template>
  <section class="stack toasts" aria-live="polite" :aria-label="t('notifier.label')">
    <TaskToast v-for="task in toasts" :key="task.id" :task @show="show(task.id)" @close="dismiss(task.id)">
      <button v-if="mayAsk" type="button" class="link small" @click="ask">{{ t('notifier.allow') }}</button>
    </TaskToast>
  </section>
</template>

<style scoped>
.toasts {
  position: fixed;
  right: 16px;
  bottom: 64px;
  z-index: 12;
  width: 340px;
}
</style>
