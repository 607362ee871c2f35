<script setup lang="ts">
import type { WebPage, WebResult } from '@shared/domain/web';
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed, ref, shallowRef, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';

const { projectId, isOpen, canSearch } = defineProps<{ projectId?: string; isOpen: boolean; canSearch: boolean }>();
const { broker } = useConnection();
const trying = useAction();
const field = useTemplateRef('field');
const typed = ref('');
/** `asked` is the address before redirects, by which the later parts are asked for. */
const page = shallowRef<(WebPage & { asked: string }) | null>(null);
const results = shallowRef<WebResult[] | null>(null);
const isSearch = computed(() => canSearch && !/^\s*([a-z]+:\/\/|$)/i.test(typed.value));

function fetchPage(url: string, part = 1): Promise<boolean> {
  return trying.run(async () => {
    if (page.value?.asked !== url) page.value = null;
    page.value = { ...(await broker.call('web.fetch', { projectId, url, part })), asked: url };
    results.value = null;
  });
}

function submit(): Promise<boolean> {
  if (!isSearch.value) return fetchPage(typed.value);
  return trying.run(async () => {
    page.value = results.value = null;
    results.value = (await broker.call('web.search', { projectId, query: typed.value })).results;
  });
}

useCommands(() => [
  isOpen && {
    id: 'web.try',
    needs: 'command',
    group: t('web.title'),
    title: t('web.trial.fetchCommand'),
    run: () => field.value?.focus(),
  },
]);
</script>

<template>
  <section class="stack trial" :aria-label="t('web.trial.title')">
    <div class="stack tight">
      <h2>{{ t('web.trial.title') }}</h2>
      <p class="muted small">{{ t(isOpen ? 'web.trial.hint' : 'web.trial.off') }}</p>
    </div>
    <form class="row" @submit.prevent="submit">
      <input
        ref="field"
        v-model="typed"
        class="input grow"
        spellcheck="false"
        :aria-label="t('web.trial.label')"
        :placeholder="canSearch ? t('web.trial.label') : 'https://example.com/page'"
        :disabled="!isOpen || !may('command')"
      />
      <UiButton type="submit" needs="command" :disabled="!isOpen || !typed.trim()" :busy="trying.busy">
        {{ t(isSearch ? 'web.trial.search' : 'web.trial.fetch') }}
      </UiButton>
    </form>
    <UiError v-if="trying.error" :error="trying.error" />
    <template v-if="page">
      <div class="row">
        <div class="grow" role="status">
          <p v-if="page.title" class="medium truncate">{{ page.title }}</p>
          <p class="muted small truncate" :title="page.url">{{ page.url }}</p>
        </div>
        <template v-if="page.parts > 1">
          <span class="muted small fixed">{{ t('web.trial.part', { part: page.part, parts: page.parts }) }}</span>
          <UiButton
            variant="quiet"
            :icon="ChevronLeft"
            :label="t('web.trial.previous')"
            :disabled="page.part === 1"
            @click="fetchPage(page.asked, page.part - 1)"
          />
          <UiButton
            variant="quiet"
            :icon="ChevronRight"
            :label="t('web.trial.next')"
            :disabled="page.part === page.parts"
            @click="fetchPage(page.asked, page.part + 1)"
          />
        </template>
      </div>
      <pre
        v-if="page.text"
        :key="page.part"
        class="block"
        role="region"
        tabindex="0"
        :aria-label="t('web.trial.page')"
        >{{ page.text }}</pre>
      <p v-else class="muted">{{ t('web.trial.empty') }}</p>
    </template>
    <ul v-else-if="results?.length" class="group" :aria-label="t('web.trial.results')">
      <li v-for="({ title, url, snippet }, index) in results" :key="index" class="row">
        <div class="grow">
          <p class="medium truncate">{{ title }}</p>
          <p class="muted small truncate" :title="url">{{ url }}</p>
          <p class="small verbatim">{{ snippet }}</p>
        </div>
        <UiButton :disabled="!isOpen" @click="fetchPage(url)">{{ t('web.trial.fetch') }}</UiButton>
      </li>
    </ul>
    <p v-else-if="results" class="muted" role="status">{{ t('web.trial.nothing') }}</p>
  </section>
</template>

<style scoped>
.trial {
  margin-top: 12px;
}

li {
  padding: 8px 14px;
}
</style>
