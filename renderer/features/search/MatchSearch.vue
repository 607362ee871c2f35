<script setup lang="ts">
import { CaseSensitive, Regex, Search, SearchX, WholeWord } from '@lucide/vue';
import { computed, ref, useId, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { steerList } from '../../ui/keys';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { queryOf, useSearchForm } from './form';
import MatchList from './MatchList.vue';
import { useMatches } from './matches';
import { useFinder, type Where } from './store';

const { where, mode } = defineProps<{ where: Where; mode: 'text' | 'references' }>();
const emit = defineEmits<{ enter: [] }>();
const finder = useFinder();
const form = useSearchForm(where.projectId);
const field = useTemplateRef('field');
const refusalId = useId();
const toggles = [
  { name: 'matchCase', icon: CaseSensitive, key: 'KeyC' },
  { name: 'wholeWord', icon: WholeWord, key: 'KeyW' },
  { name: 'regex', icon: Regex, key: 'KeyR' },
] as const;

const matches = useMatches(() => {
  const query = queryOf(form.value, mode === 'references');
  return query && { ...where, ...query };
});
const refusal = computed(() => (matches.error?.code === 'INVALID_INPUT' ? matches.error : null));
const selected = ref(-1);

const summary = computed(() => {
  const found = matches.found ?? [];
  const fileCount = new Set(found.map(({ path }) => path)).size;
  return t(matches.hasMore ? 'search.summarySoFar' : 'search.summary', {
    lines: t('search.lineCount', { count: found.length }),
    files: t('common.files', { count: fileCount }),
  });
});

function select(index: number): void {
  const match = matches.found?.[index];
  selected.value = match ? index : -1;
  finder.shown = match ?? null;
}

watch(
  () => matches.round,
  () => select(0),
);

function onKey(event: KeyboardEvent): void {
  const toggle = mode === 'text' && event.altKey && !event.ctrlKey && toggles.find(({ key }) => key === event.code);
  if (toggle) {
    event.preventDefault();
    form.value[toggle.name] = !form.value[toggle.name];
  }
  steerList(event, { at: selected.value, length: matches.found?.length ?? 0, select, enter: () => emit('enter') });
}
</script>

<template>
  <div class="stack form">
    <div class="row input query" :class="{ refused: refusal }">
      <UiSpinner v-if="matches.loading" class="muted" /><Search v-else class="muted" />
      <input
        ref="field"
        v-model="form.query"
        class="grow code"
        data-query
        spellcheck="false"
        autocomplete="off"
        :aria-label="t(`search.${mode}.field`)"
        :placeholder="t(`search.${mode}.field`)"
        :aria-describedby="refusal ? refusalId : undefined"
        @keydown="onKey"
      />
      <UiButton
        v-for="{ name, icon } in mode === 'text' ? toggles : []"
        :key="name"
        variant="quiet"
        :icon
        :label="t(`search.toggles.${name}`)"
        :aria-pressed="form[name]"
        @click="form[name] = !form[name]"
      />
    </div>
    <p v-if="refusal" :id="refusalId" class="small toned verbatim" data-tone="danger" role="alert">
      {{ t('search.refused', { cause: translate(refusal.message) }) }}
      <span class="muted">{{ translate(refusal.detail) }}</span>
    </p>
    <div class="row filters">
      <input
        v-for="name in ['paths', 'types'] as const"
        :key="name"
        v-model="form[name]"
        class="input small"
        spellcheck="false"
        autocomplete="off"
        :aria-label="t(`search.filters.${name}.label`)"
        :placeholder="t(`search.filters.${name}.example`)"
        @keydown="onKey"
      />
    </div>
    <p v-if="mode === 'references'" class="muted small">{{ t('search.references.nameBased') }}</p>
    <p v-if="matches.found?.length" class="muted small" role="status">{{ summary }}</p>
    <UiError v-if="matches.error && !refusal" :error="matches.error">
      <UiButton @click="matches.restart">{{ t('common.retry') }}</UiButton>
    </UiError>
  </div>
  <MatchList
    v-if="matches.found?.length"
    :key="matches.round"
    :matches="matches.found"
    :has-more="matches.hasMore && !matches.error"
    :selected
    @select="(index) => (select(index), field?.focus())"
    @reach-end="matches.loadMore"
  />
  <UiLoading v-else-if="matches.loading" :label="t('search.searching')" />
  <UiEmpty v-else-if="matches.found" :icon="SearchX" :title="t('search.none')" :hint="t('search.noneHint')" />
  <UiEmpty v-else-if="!matches.error" :icon="Search" :title="t(`search.${mode}.idle`)" :hint="t('search.keys')" />
</template>

<style scoped>
.form {
  --gap: 6px;
  flex: none;
  padding: 10px 12px 6px;
}

.query {
  gap: 2px;
  height: 32px;
  padding: 0 3px 0 8px;
}

.query:has(input:focus) {
  outline: 2px solid var(--accent);
}

.query.refused {
  border-color: var(--danger);
}

.query.refused:has(input:focus) {
  outline-color: var(--danger);
}

.query input {
  height: 100%;
  padding-left: 5px;
  outline: none;
}

.query input::placeholder {
  font: var(--text-md) var(--font-text);
}

.query .button {
  width: 24px;
  height: 24px;
}

.query .button[aria-pressed='true'] {
  background: color-mix(in srgb, var(--accent) 16%, transparent);
  color: var(--accent);
}

.filters {
  display: grid;
  grid-template-columns: 2fr 1fr;
  gap: 6px;
}

.filters .input {
  min-height: var(--control-height);
}
</style>
