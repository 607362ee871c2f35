<script setup lang="ts">
import { defaultWeights, type Weights } from '@shared/domain/ranking';
import { computed, ref, useId, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';

const { weights, save } = defineProps<{
  weights: Partial<Weights>;
  save: (weights: Partial<Weights>) => Promise<void>;
}>();
const names = Object.keys(defaultWeights) as (keyof Weights)[];
const saving = useAction();
const id = useId();
const inForce = computed(() => ({ ...defaultWeights, ...weights }));
const typed = ref({ ...inForce.value });
watch(
  () => JSON.stringify(inForce.value),
  () => (typed.value = { ...inForce.value }),
);

const differingFrom = (others: Weights): (keyof Weights)[] =>
  names.filter((name) => typed.value[name] !== others[name]);

function submit(): Promise<boolean> {
  return saving.run(() =>
    save(Object.fromEntries(differingFrom(defaultWeights).map((name) => [name, typed.value[name]]))),
  );
}
</script>

<template>
  <form class="stack" @submit.prevent="submit">
    <div class="group">
      <div v-for="name in names" :key="name" class="row weight">
        <label :for="id + name" class="fixed medium">{{ t(`index.weights.names.${name}.label`) }}</label>
        <span class="grow muted small">{{ t(`index.weights.names.${name}.hint`) }}</span>
        <input
          :id="id + name"
          v-model="typed[name]"
          class="input"
          type="number"
          min="0"
          max="100"
          step="any"
          required
        />
      </div>
    </div>
    <div class="row">
      <span class="grow" />
      <UiButton
        variant="quiet"
        :disabled="differingFrom(defaultWeights).length === 0"
        needs="configure"
        @click="((typed = { ...defaultWeights }), submit())"
      >
        {{ t('index.weights.reset') }}
      </UiButton>
      <UiButton type="submit" :busy="saving.busy" :disabled="differingFrom(inForce).length === 0" needs="configure">
        {{ t('index.weights.save') }}
      </UiButton>
    </div>
    <UiError v-if="saving.error" :error="saving.error" />
  </form>
</template>

<style scoped>
.weight {
  padding: 5px 8px 5px 14px;
}

label {
  width: 84px;
}

.input {
  width: 68px;
  min-height: var(--control-height);
  padding-block: 2px;
}
</style>
