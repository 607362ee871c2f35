<script setup lang="ts">
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import { reviewKeys } from './review-keys';

const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <UiDialog :title="t('reviewKeys.title')" :description="t('reviewKeys.hint')" :width="400" @close="emit('close')">
    <dl>
      <div v-for="(keys, command) in reviewKeys" :key="command" class="row command">
        <dt class="grow">{{ t(`reviewKeys.commands.${command}`) }}</dt>
        <dd class="row keys">
          <kbd v-for="key in keys.split('+')" :key>{{ key }}</kbd>
        </dd>
      </div>
    </dl>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('reviewKeys.close') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.command {
  min-height: 28px;
}

.keys {
  gap: 3px;
}

kbd {
  min-width: 20px;
  padding: 1px 5px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius-sm);
  color: var(--text-muted);
  font: 500 var(--text-xs) / 16px var(--font-text);
  text-align: center;
}
</style>
