<script setup lang="ts">
import type { Settings } from '@shared/domain/settings';
import { Check } from '@lucide/vue';
import { ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiError from '../../ui/UiError.vue';
import { useSettings } from './store';

const { name } = defineProps<{ name: keyof Settings }>();
defineSlots<{ default(props: { id: string; save: (value: string | number) => Promise<void> }): unknown }>();

const settings = useSettings();
const saving = useAction();
const isSaved = ref(false);
const id = useId();

async function save(value: string | number): Promise<void> {
  isSaved.value = await saving.run(() => settings.update({ [name]: value }));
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
    <UiError v-if="saving.error" :error="saving.error" />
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
