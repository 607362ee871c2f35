<script setup lang="ts">
import type { McpServer } from '@shared/domain/mcp';
import { computed, shallowRef } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import LibraryDialog, { type LibraryItem } from './LibraryDialog.vue';
import type { Named } from './servers';

const { named, server, part } = defineProps<{ named: Named; server: McpServer; part: 'resources' | 'prompts' }>();
const library = useFetched(
  (broker) => broker.call('mcp.library', named),
  () => server.state,
);
const items = computed((): LibraryItem[] => {
  const { resources = [], templates = [], prompts = [] } = library.value ?? {};
  return part === 'prompts' ? prompts : [...templates, ...resources];
});
const opened = shallowRef<LibraryItem | null>(null);
</script>

<template>
  <UiResource :of="library">
    <ul v-if="items.length" class="items">
      <li v-for="(item, index) in items" :key="index" class="row">
        <div class="grow">
          <p class="truncate">
            <code>{{ item.name }}</code>
            <span v-if="'uriTemplate' in item" class="muted small">{{ ` ${item.uriTemplate}` }}</span>
          </p>
          <p class="muted small truncate" :title="item.description">
            {{ item.description || ('uri' in item ? item.uri : '') }}
          </p>
        </div>
        <UiButton
          variant="quiet"
          :aria-label="t('mcp.library.openNamed', { name: item.name })"
          needs="command"
          @click="opened = item"
        >
          {{ t('mcp.library.open') }}
        </UiButton>
      </li>
    </ul>
    <UiEmpty v-else :title="t('mcp.library.none')" />
  </UiResource>
  <LibraryDialog v-if="opened" :named :item="opened" @close="opened = null" />
</template>

<style scoped>
.items {
  max-height: 360px;
  padding: 6px 12px;
  overflow: auto;
  scrollbar-width: thin;
}

.items > li {
  padding: 4px 0;
}
</style>
