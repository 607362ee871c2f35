<script setup lang="ts">
import { useTemplateRef } from 'vue';

/** What the broker takes of a filter for the log. */
const MAX_FILTER_LENGTH = 500;

defineProps<{ label: string }>();
const text = defineModel<string>({ required: true });
const field = useTemplateRef('field');
defineExpose({ focus: () => field.value?.select() });
</script>

<template>
  <input
    ref="field"
    v-model="text"
    class="input filter"
    type="search"
    spellcheck="false"
    :maxlength="MAX_FILTER_LENGTH"
    :aria-label="label"
    :placeholder="label"
  />
</template>

<style scoped>
.filter {
  flex: 0 1 220px;
  min-width: 110px;
  min-height: 24px;
  padding-block: 0;
}
</style>
