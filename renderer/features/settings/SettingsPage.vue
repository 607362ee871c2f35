<script setup lang="ts">
import { settingEntries } from '@shared/domain/setting-table';
import { SearchX } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { RouterLink, useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTitleBar from '../../ui/UiTitleBar.vue';
import { useCommands } from '../commands/registry';
import { contentOf, type PageSection, pageSections } from './sections';
import SettingRow from './SettingRow.vue';
import SettingsLayout from './SettingsLayout.vue';
import { useSettings } from './store';

const settings = useSettings();
const [route, router] = [useRoute(), useRouter()];
const query = ref('');
const search = useTemplateRef('search');
// The command line may have changed them since the window opened.
void settings.saved.reload();

/** `?setting=NAME` leads to one row. */
const wanted = computed(() => settingEntries.find(([name]) => name === route.query.setting));
const current = computed(
  (): PageSection =>
    wanted.value?.[1].section ?? pageSections.find((name) => name === route.query.section) ?? 'general',
);
const isSearching = computed(() => query.value.trim() !== '');
const shown = computed(() =>
  isSearching.value
    ? pageSections.map((name) => contentOf(name, query.value)).filter(({ names, panels }) => names[0] ?? panels[0])
    : [contentOf(current.value)],
);
const addressOf = (section: PageSection): string => `/settings?section=${section}`;

watch(
  () => route.fullPath,
  () => (query.value = ''),
);

const vFocusIf = {
  mounted(row: HTMLElement, { value }: { value: boolean }): void {
    if (value) row.querySelector<HTMLElement>('input, [role=combobox]')?.focus();
  },
};

useCommands(() => [
  {
    id: 'settings.search',
    group: t('nav.settings'),
    title: t('settings.search'),
    keys: 'Mod+F',
    run: () => search.value?.select(),
  },
  ...pageSections.map((section) => ({
    id: `settings.show.${section}`,
    group: t('nav.settings'),
    title: t(`settings.sections.${section}`),
    run: () => router.push(addressOf(section)),
  })),
]);
</script>

<template>
  <div class="fill">
    <UiTitleBar :title="t('nav.settings')">
      <input
        ref="search"
        v-model="query"
        class="input"
        type="search"
        spellcheck="false"
        :placeholder="t('settings.search')"
        :aria-label="t('settings.search')"
    /></UiTitleBar>
    <SettingsLayout :page="isSearching ? 'search' : current" :label="t('settings.sectionList')">
      <template #side>
        <RouterLink
          v-for="section in pageSections"
          :key="section"
          v-slot="{ href, navigate }"
          :to="addressOf(section)"
          custom
        >
          <a
            class="row item"
            :href
            :aria-current="section === current && !isSearching ? 'page' : undefined"
            @click="((query = ''), navigate($event))"
          >
            {{ t(`settings.sections.${section}`) }}
          </a>
        </RouterLink>
      </template>
      <UiResource v-slot="{ value: saved }" :of="settings.saved">
        <template v-for="{ section, names, panels } in shown" :key="section">
          <section v-if="names[0] || !isSearching || panels[0]?.untitled" class="stack">
            <div class="stack tight">
              <h2 class="title">{{ t(`settings.sections.${section}`) }}</h2>
              <p v-if="!isSearching" class="muted">{{ t(`settings.introductions.${section}`) }}</p>
            </div>
            <div v-if="names[0]" class="group">
              <div v-for="name in names" :key="name" v-focus-if="name === wanted?.[0] && !isSearching">
                <SettingRow :name :values="settings.values ?? saved" />
              </div>
            </div>
          </section>
          <section v-for="{ name, component, untitled } in panels" :key="name" class="stack">
            <h2 v-if="!untitled">{{ t(`settings.panels.${name}.title`) }}</h2>
            <UiBoundary><component :is="component" /></UiBoundary>
          </section>
        </template>
        <UiEmpty
          v-if="shown.length === 0"
          :icon="SearchX"
          :title="t('settings.noMatch')"
          :hint="t('settings.noMatchHint')"
        />
      </UiResource>
    </SettingsLayout>
  </div>
</template>

<style scoped>
.title {
  font-size: var(--text-lg);
}
</style>
