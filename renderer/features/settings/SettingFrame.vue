<script setup lang="ts" generic="Value">
import { type ErrorData, toErrorData } from '@shared/errors';
import { Check } from '@lucide/vue';
import { ref, shallowRef, useId } from 'vue';
import { t } from '../../locales';
import UiError from '../../ui/UiError.vue';

const { store } = defineProps<{
  label: string;
  hint: string;
  store: (value: Value) => Promise<unknown>;
  wide?: boolean;
}>();
defineSlots<{ default(props: { id: string; save: (value: Value) => Promise<void> }): unknown; before?(): unknown }>();

const refusal = shallowRef<ErrorData | null>(null);
const isSaved = ref(false);
const id = useId();

// Not an `Action`, which ignores a request while one is under way: here the last value must win.
async function save(value: Value): Promise<void> {
  refusal.value = await store(value).then(() => null, toErrorData);
  isSaved.value = refusal.value === null;
}
</script>

<template>
  <div class="stack setting">
    <div class="row">
      <div class="grow">
        <label :for="id" class="medium">{{ label }}</label>
        <p class="muted small">{{ hint }}</p>
      </div>
      <span v-if="isSaved" class="row muted small fixed" role="status"><Check />{{ t('settings.saved') }}</span>
      <slot name="before" />
      <div class="row fixed control" :class="{ wide }"><slot :id :save /></div>
    </div>
    <UiError v-if="refusal" :error="refusal" />
  </div>
</template>

<style scoped>
.setting {
  padding: 11px 14px;
}

.control {
  justify-content: flex-end;
  width: 190px;
}

.wide {
  width: min(340px, 50%);
}
</style>
