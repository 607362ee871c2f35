<script setup lang="ts">
import { clipEnd } from '@shared/domain/clip';
import { labelOf, type Reference } from '@shared/domain/reference-terms';
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import type { Where } from '../search/store';
import { referenceIcons } from './reference-icons';
import { useReferences } from './references';

/** Enough to know a selection again. */
const PREVIEW_LENGTH = 400;

const { where } = defineProps<{ where: Where }>();
const references = useReferences();
const all = computed(() => references.of(where));
const previewOf = (reference: Reference): string =>
  'text' in reference ? clipEnd(reference.text, PREVIEW_LENGTH) : labelOf(reference);
</script>

<template>
  <ul v-if="all.length" class="row wrap" :aria-label="t('references.label')">
    <li v-for="(reference, index) in all" :key="index" class="row reference" :title="previewOf(reference)">
      <component :is="referenceIcons[reference.kind]" class="muted" />
      <span class="truncate small">{{ labelOf(reference) }}</span>
      <UiButton
        variant="quiet"
        :icon="X"
        :label="t('inputs.remove', { name: labelOf(reference) })"
        @click="references.remove(where, [reference])"
      />
    </li>
  </ul>
</template>

<style scoped>
.reference {
  gap: 6px;
  max-width: 280px;
  padding-left: 8px;
  border: 1px solid var(--border);
  border-radius: var(--radius-md);
}
</style>
