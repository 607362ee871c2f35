<script setup lang="ts">
import { X } from '@lucide/vue';
import { ref, useId } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';

type Change = (entries: string[]) => string[];

const { store } = defineProps<{
  label: string;
  hint: string;
  entries: string[];
  /** A list is saved whole, so it applies the change to the broker's present copy. */
  store: (change: Change) => Promise<unknown>;
}>();
const saving = useAction();
const typed = ref('');
const id = useId();

const save = (change: Change): Promise<boolean> => saving.run(() => store(change));

async function add(): Promise<void> {
  const entry = typed.value;
  if ((await save((entries) => [...entries, entry])) && typed.value === entry) typed.value = '';
}
</script>

<template>
  <form class="stack list" :aria-labelledby="`${id}-label`" @submit.prevent="add">
    <div class="row">
      <div class="grow">
        <label :id="`${id}-label`" :for="id" class="medium">{{ label }}</label>
        <p class="muted small">{{ hint }}</p>
      </div>
      <div class="row fixed control">
        <input
          :id
          v-model="typed"
          class="input code grow"
          spellcheck="false"
          autocomplete="off"
          :disabled="!may('configure')"
          @input="saving.error = null"
        />
        <UiButton type="submit" :disabled="!typed.trim()" :busy="saving.busy">{{ t('access.add') }}</UiButton>
      </div>
    </div>
    <ul v-if="entries.length" class="row wrap">
      <li v-for="entry in entries" :key="entry" class="row chip">
        <code>{{ entry }}</code>
        <button
          type="button"
          class="row muted"
          :aria-label="t('access.remove', { entry })"
          :title="t('access.remove', { entry })"
          :disabled="!may('configure')"
          @click="save((saved) => saved.filter((other) => other !== entry))"
        >
          <X />
        </button>
      </li>
    </ul>
    <UiError v-if="saving.error" :error="saving.error" />
  </form>
</template>

<style scoped>
.list {
  padding: 11px 14px;
}

.control {
  width: min(340px, 50%);
  margin-left: 12px;
}

ul,
li {
  gap: 4px;
}
</style>
