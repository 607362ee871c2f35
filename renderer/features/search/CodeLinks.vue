<script setup lang="ts">
import { AtSign, Database, FileSearch, Search } from '@lucide/vue';
import { onUnmounted } from 'vue';
import { RouterLink, useRouter } from 'vue-router';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { nameShortcut, shortcutOf } from './keys';
import QuickOpen from './QuickOpen.vue';
import { searchAddress, useFinder, type Where } from './store';

// The sidebar's part for the present project or task. The shortcuts work for as long as it is shown.
const { where } = defineProps<{ where: Where }>();
const finder = useFinder();
const router = useRouter();
const quickIcons = { file: FileSearch, symbol: AtSign };

function onKey(event: KeyboardEvent): void {
  const shortcut = shortcutOf(event);
  if (!shortcut) return;
  event.preventDefault();
  // Another dialog may hold a draft, or wait for a decision.
  if (finder.quickKind === null && document.querySelector('[role=dialog]')) return;
  finder.quickKind = shortcut === 'search' ? null : shortcut;
  if (shortcut === 'search') void router.push(searchAddress(where));
}

// Before the diff editor, which keeps the keys that it sees.
window.addEventListener('keydown', onKey, { capture: true });
onUnmounted(() => {
  window.removeEventListener('keydown', onKey, { capture: true });
  finder.quickKind = null;
});
</script>

<template>
  <div class="row heading">
    <h2 class="caption grow">{{ t('search.code') }}</h2>
    <UiButton
      v-for="(icon, kind) in quickIcons"
      :key="kind"
      variant="quiet"
      :icon
      :label="`${t(`search.quick.${kind}.title`)} (${nameShortcut(kind)})`"
      @click="finder.quickKind = kind"
    />
  </div>
  <RouterLink class="row item fixed" :to="searchAddress(where)" :title="nameShortcut('search')">
    <Search class="muted" />{{ t('search.title') }}
  </RouterLink>
  <RouterLink class="row item fixed" :to="`/projects/${where.projectId}/index`">
    <Database class="muted" />{{ t('index.title') }}
  </RouterLink>
  <QuickOpen v-if="finder.quickKind" :where :kind="finder.quickKind" />
</template>

<style scoped>
.heading {
  flex: none;
  gap: 0;
  margin-top: 10px;
  padding-left: 8px;
}
</style>
