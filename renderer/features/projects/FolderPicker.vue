<script setup lang="ts">
import { CornerLeftUp, Folder } from '@lucide/vue';
import { ref, useId, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useFetched } from '../connection/fetched';
import { useProjects } from './store';

const projects = useProjects();
const opening = useAction();
const formId = useId();
const typed = ref('');
/** Undefined is the home folder. */
const browsed = ref<string>();
const listing = useFetched((broker) => broker.call('projects.browse', { path: browsed.value }), browsed);

function browse(path: string): void {
  opening.error = null;
  typed.value = browsed.value = path;
}

// The first listing must not overwrite a path that is already being typed.
watch(
  () => listing.value?.path,
  (path) => (typed.value ||= path ?? ''),
);
</script>

<template>
  <UiDialog
    :title="t('projects.pickerTitle')"
    :description="t('projects.pickerHint')"
    :width="560"
    @close="projects.isPicking = false"
  >
    <form :id="formId" class="row" @submit.prevent="opening.run(() => projects.open(typed.trim()))">
      <input v-model="typed" class="input code" :aria-label="t('projects.path')" spellcheck="false" />
      <UiButton :disabled="!typed.trim()" @click="browse(typed.trim())">{{ t('projects.browse') }}</UiButton>
      <UiButton
        :icon="CornerLeftUp"
        :label="t('projects.parent')"
        :disabled="!listing.value?.parent"
        @click="browse(listing.value?.parent ?? typed)"
      />
    </form>
    <UiError v-if="opening.error" :error="opening.error" />
    <div class="folders">
      <UiResource v-slot="{ value: { path, folders, truncated } }" :of="listing">
        <UiEmpty v-if="folders.length === 0" :title="t('projects.noSubfolders')" />
        <UiVirtualList
          v-else
          :key="path"
          v-slot="{ item }"
          :items="folders"
          :row-height="28"
          :key-of="({ name }) => name"
          :label="t('projects.subfolders')"
        >
          <button class="row item" @click="browse(item.path)">
            <Folder class="muted" /><span class="truncate">{{ item.name }}</span>
          </button>
        </UiVirtualList>
        <p v-if="truncated" class="muted small">{{ t('projects.truncated') }}</p>
      </UiResource>
    </div>
    <template #actions>
      <UiButton @click="projects.isPicking = false">{{ t('common.cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :form="formId" :disabled="!typed.trim()" :busy="opening.busy">
        {{ t('projects.openThis') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.folders {
  display: flex;
  flex-direction: column;
  height: 262px;
  padding: 4px;
  border: 1px solid var(--border);
  border-radius: 8px;
}
</style>
