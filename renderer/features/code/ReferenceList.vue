<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { steerList } from '../../ui/keys';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import { useMatches } from '../search/matches';
import MatchList from '../search/MatchList.vue';
import type { Where } from '../search/places';
import type { Tabs } from './tabs';

const { where, tabs } = defineProps<{ where: Where; tabs: Tabs }>();
const name = defineModel<string>({ required: true });
const selected = ref(-1);
const matches = useMatches(() => (name.value.trim() ? { ...where, query: name.value.trim(), wholeWord: true } : null));
const found = computed(() => matches.found ?? []);
watch(name, () => (selected.value = -1));

function select(index: number, keepsFocus: boolean): void {
  const match = found.value[(selected.value = index)];
  if (match) tabs.open({ path: match.path, line: match.line, column: match.column, length: match.length, keepsFocus });
}

function onKey(event: KeyboardEvent): void {
  steerList(event, {
    at: selected.value,
    length: found.value.length,
    select: (index) => select(index, true),
    enter: () => select(Math.max(0, selected.value), false),
  });
}
</script>

<template>
  <aside class="fill" :aria-label="t('search.references.tab')">
    <div class="stack tight fixed form">
      <h2 class="caption">{{ t('search.references.tab') }}</h2>
      <input
        v-model="name"
        class="input code"
        data-reference
        maxlength="200"
        spellcheck="false"
        autocomplete="off"
        :aria-label="t('search.references.field')"
        :placeholder="t('search.references.field')"
        @keydown="onKey"
      />
      <p v-if="found.length" class="muted small" role="status" :title="t('search.references.nameBased')">
        {{ t('search.lineCount', { count: found.length }) }}{{ matches.hasMore ? '+' : '' }} · {{ t('editor.byName') }}
      </p>
      <UiError v-if="matches.error" :error="matches.error">
        <UiButton @click="matches.restart">{{ t('common.retry') }}</UiButton>
      </UiError>
    </div>
    <MatchList
      v-if="found.length"
      :key="matches.round"
      :matches="found"
      :has-more="matches.hasMore && !matches.error"
      :selected
      :lead="6"
      @select="select($event, false)"
      @reach-end="matches.loadMore"
    />
    <UiLoading v-else-if="matches.loading" :label="t('search.searching')" />
    <UiEmpty v-else-if="!matches.error" :title="t(matches.found ? 'search.none' : 'search.references.idle')" />
  </aside>
</template>

<style scoped>
.form {
  padding: 10px 12px 4px;
}

.input {
  min-height: 28px;
  margin-top: 3px;
}
</style>
