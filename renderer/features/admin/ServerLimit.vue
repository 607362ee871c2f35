<script setup lang="ts">
import { MAX_SERVER_LIMIT } from '@shared/domain/queue-terms';
import { ref, useId, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';

const { limit } = defineProps<{ limit: number }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const id = useId();
const typed = ref(limit);
const saving = useAction();
watch(
  () => limit,
  (saved) => (typed.value = saved),
);

async function save(): Promise<void> {
  if (await saving.run(() => broker.call('queue.setLimit', { limit: typed.value }))) emit('changed');
}
</script>

<template>
  <form class="row" @submit.prevent="save">
    <div class="grow">
      <label :for="id" class="medium">{{ t('admin.limit') }}</label>
      <p class="muted small">{{ t('admin.limitHint') }}</p>
    </div>
    <input :id v-model.number="typed" class="input fixed" type="number" min="1" :max="MAX_SERVER_LIMIT" required />
    <UiButton type="submit" needs="configure" :busy="saving.busy">{{ t('admin.saveLimit') }}</UiButton>
  </form>
  <UiError v-if="saving.error" :error="saving.error" />
</template>

<style scoped>
form {
  padding: 10px 12px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
}

input {
  width: 80px;
}
</style>
