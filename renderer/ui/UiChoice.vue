<script setup lang="ts" generic="Value extends string">
import { useId } from 'vue';

defineProps<{
  label: string;
  options: { value: Value; label: string; hint: string }[];
  inline?: boolean;
  disabled?: boolean;
}>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
</script>

<template>
  <div class="choices" :class="{ inline }" role="radiogroup" :aria-label="label">
    <label v-for="option in options" :key="option.value" class="choice">
      <input v-model="chosen" type="radio" :disabled :name :value="option.value" />
      <span>
        <span class="medium">{{ option.label }}</span>
        <span class="muted small hint">{{ option.hint }}</span>
      </span>
    </label>
  </div>
</template>

<style scoped>
.choices {
  display: grid;
  gap: 6px;
}

.inline {
  grid-auto-columns: 1fr;
  grid-auto-flow: column;
  gap: 8px;
}

.choice {
  display: flex;
  gap: 10px;
  padding: 9px 12px;
  border: 1px solid var(--border);
  border-radius: 8px;
  cursor: pointer;
}

.choice:hover {
  background: var(--hover);
}

.choice:has(:checked) {
  border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 6%, transparent);
}

input {
  margin-top: 3px;
}

.hint {
  display: block;
}
</style>
