<script setup lang="ts">
import { ArrowDown, ArrowUp, CaseSensitive, X } from '@lucide/vue';
import { computed, onMounted, ref, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { useSettings } from '../settings/store';
import type { Screen } from './screen';

const { screen, matches, initial } = defineProps<{
  screen: Screen;
  matches: { index: number; count: number };
  initial: string;
}>();
const emit = defineEmits<{ close: [] }>();
const settings = useSettings();
const field = useTemplateRef('field');
const text = ref(initial.includes('\n') ? '' : initial);
const caseSensitive = ref(false);

const tally = computed(() => {
  if (!text.value) return '';
  if (matches.count === 0) return t('terminals.find.none');
  return matches.index < 0 ? `${matches.count}+` : t('terminals.find.tally', { ...matches, index: matches.index + 1 });
});

function search(step?: 1 | -1): void {
  screen.find(text.value, { step, caseSensitive: caseSensitive.value, isDark: settings.isDark });
}

/** Enter goes back in time, since the search begins at the newest output. */
function onEnter({ isComposing, shiftKey }: KeyboardEvent): void {
  if (!isComposing) search(shiftKey ? 1 : -1);
}

function focus(): void {
  field.value?.focus();
  field.value?.select();
}

watch([text, caseSensitive, () => settings.isDark], () => search(), { immediate: true });
onMounted(focus);
defineExpose({ focus });
</script>

<template>
  <div class="row find" role="search" @keydown.esc="$event.isComposing || emit('close')">
    <input
      ref="field"
      v-model="text"
      class="grow field"
      spellcheck="false"
      maxlength="500"
      :aria-label="t('terminals.find.label')"
      :placeholder="t('terminals.find.label')"
      @keydown.enter="onEnter"
    />
    <span class="muted small fixed tally" role="status">{{ tally }}</span>
    <UiButton
      variant="quiet"
      :icon="CaseSensitive"
      :label="t('terminals.find.matchCase')"
      :aria-pressed="caseSensitive"
      @click="caseSensitive = !caseSensitive"
    />
    <UiButton variant="quiet" :icon="ArrowUp" :label="t('terminals.find.earlier')" @click="search(-1)" />
    <UiButton variant="quiet" :icon="ArrowDown" :label="t('terminals.find.later')" @click="search(1)" />
    <UiButton variant="quiet" :icon="X" :label="t('terminals.find.close')" @click="emit('close')" />
  </div>
</template>

<style scoped>
.find {
  --control-height: 24px;

  position: absolute;
  top: 6px;
  right: 18px;
  gap: 2px;
  width: min(340px, 100% - 30px);
  padding: 3px 3px 3px 9px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius-md);
  background: var(--raised);
  box-shadow: var(--shadow-low);
}

.find:has(.field:focus) {
  border-color: var(--accent);
}

.field {
  outline: none;
}

.tally {
  padding-inline: 6px;
  font-variant-numeric: tabular-nums;
}
</style>
