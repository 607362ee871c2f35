<script setup lang="ts">
import { useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiSpinner from '../../ui/UiSpinner.vue';
import type { Completion } from './completion';
import { referenceIcons } from './reference-icons';
import type { Suggestion } from './suggestions';

const { completion } = defineProps<{ id: string; completion: Completion }>();
defineEmits<{ choose: [suggestion: Suggestion] }>();
const list = useTemplateRef('list');
watch(
  () => completion.active,
  () => list.value?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <!-- The focus stays in the text. -->
  <div class="suggestions" @mousedown.prevent>
    <ul
      v-if="completion.items.length"
      :id
      ref="list"
      role="listbox"
      tabindex="0"
      :aria-label="t('references.suggestions')"
    >
      <li
        v-for="(item, index) in completion.items"
        :id="`${id}-${index}`"
        :key="index"
        class="row item"
        role="option"
        :aria-selected="item === completion.active"
        :title="item.hint"
        @click="$emit('choose', item)"
      >
        <component :is="referenceIcons[item.kind]" v-if="item.kind !== 'command'" class="muted" />
        <span class="code truncate label" :class="item.kind">{{ item.label }}</span>
        <span class="muted small truncate grow">{{ item.hint }}</span>
      </li>
    </ul>
    <p v-else class="row muted small state" role="status">
      <template v-if="completion.isLoading"><UiSpinner />{{ t('references.looking') }}</template>
      <template v-else>{{ translate(completion.error?.message) || t('references.noMatch') }}</template>
    </p>
    <p class="row muted keys" aria-hidden="true">
      <kbd>↑↓</kbd>{{ t('references.keys.move') }}<kbd>Tab</kbd>{{ t('references.keys.choose') }}<kbd>Esc</kbd
      >{{ t('references.keys.close') }}
    </p>
  </div>
</template>

<style scoped>
.suggestions {
  position: absolute;
  z-index: 20;
  inset-inline: -1px;
  overflow: hidden;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius-lg);
  background: var(--raised);
  box-shadow: var(--shadow-high);
}

ul {
  max-height: min(288px, 36vh);
  padding: 4px;
  overflow-y: auto;
  scrollbar-width: thin;
}

li {
  cursor: pointer;
}

li[aria-selected='true'] {
  background: var(--selected);
}

.label {
  flex: none;
  max-width: 60%;
}

.command {
  min-width: 72px;
}

.state {
  padding: 10px 12px;
}

.keys {
  gap: 5px;
  padding: 4px 12px 4px 2px;
  border-top: 1px solid var(--border);
  font-size: var(--text-xs);
}

kbd {
  margin-left: 9px;
}
</style>
