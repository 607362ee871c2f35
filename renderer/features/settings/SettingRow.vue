<script setup lang="ts">
import type { Settings } from '@shared/domain/settings';
import { type ErrorData, toErrorData } from '@shared/errors';
import { Check } from '@lucide/vue';
import { ref, shallowRef, useId } from 'vue';
import { t } from '../../locales';
import UiError from '../../ui/UiError.vue';
import { useSettings } from './store';

const { name } = defineProps<{ name: keyof Settings }>();
defineSlots<{ default(props: { id: string; save: (value: string | number) => Promise<void> }): unknown }>();

const settings = useSettings();
const refusal = shallowRef<ErrorData | null>(null);
const isSaved = ref(false);
const id = useId();

// Not an `Action`, which ignores a request while one is under way: here the last value must win.
async function save(value: string | number): Promise<void> {
  refusal.value = await settings.update({ [name]: value }).then(() => null, toErrorData);
  isSaved.value = refusal.value === null;
}
</script>

<template>
  <div class="stack setting">
    <div class="row">
      <div class="grow">
        <label :for="id" class="medium">{{ t(`settings.${name}.label`) }}</label>
        <p class="muted small">{{ t(`settings.${name}.hint`) }}</p>
      </div>
      <span v-if="isSaved" class="row muted small" role="status"><Check />{{ t('settings.saved') }}</span>
      <div class="fixed control"><slot :id :save /></div>
    </div>
    <UiError v-if="refusal" :error="refusal" />
  </div>
</template>

<style scoped>
.setting {
  padding: 11px 14px;
}

.control {
  width: 170px;
  margin-left: 8px;
}
</style>
