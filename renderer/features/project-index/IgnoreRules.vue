<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';

const { rules, save } = defineProps<{ rules: string[]; save: (rules: string[]) => Promise<void> }>();
const saving = useAction();
const saved = computed(() => rules.join('\n'));
const typed = ref(saved.value);
watch(saved, (text) => (typed.value = text));
const edited = computed(() => typed.value.split('\n').filter((rule) => rule.trim()));
</script>

<template>
  <form class="stack" @submit.prevent="saving.run(() => save(edited))">
    <UiField v-slot="{ id }" :label="t('index.ignore.own')">
      <textarea :id v-model="typed" class="input code" spellcheck="false" @input="saving.error = null" />
    </UiField>
    <div class="row">
      <p class="grow muted small">{{ t('index.ignore.ownHint') }}</p>
      <UiButton type="submit" :busy="saving.busy" :disabled="edited.join('\n') === saved" needs="configure">
        {{ t('index.ignore.save') }}
      </UiButton>
    </div>
    <UiError v-if="saving.error" :error="saving.error" />
  </form>
</template>

<style scoped>
textarea {
  min-height: 64px;
  max-height: 260px;
  resize: none;
  field-sizing: content;
}
</style>
