<script setup lang="ts">
import { ForgeError, toErrorData } from '@shared/errors';
import { FolderOpen } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';
import { desktop } from '../connection/channels';
import { useProjects } from './store';

const projects = useProjects();
const isOver = ref(false);

function onEnter({ dataTransfer }: DragEvent): void {
  if (dataTransfer?.types.includes('Files')) isOver.value = true;
}

async function onDrop({ dataTransfer }: DragEvent): Promise<void> {
  isOver.value = false;
  if (!desktop) return projects.chooseFolder();
  const file = dataTransfer?.files[0];
  const path = file && desktop.pathOf(file);
  // The broker says so if it is a file, and names the folder that holds it.
  if (path) return projects.openOrExplain(path);
  const detail = t('homePage.notAFolderHint');
  projects.opening.error = toErrorData(new ForgeError('INVALID_INPUT', t('homePage.notAFolder'), { detail }));
}
</script>

<template>
  <div class="fill zone" @dragenter="onEnter">
    <slot />
    <div v-if="isOver" class="row target" @dragover.prevent @dragleave="isOver = false" @drop.prevent="onDrop">
      <UiEmpty :icon="FolderOpen" :title="t(desktop ? 'homePage.drop' : 'homePage.dropInBrowser')" />
    </div>
  </div>
</template>

<style scoped>
.zone {
  position: relative;
}

.target {
  position: absolute;
  inset: 0;
  z-index: 10;
  outline: 2px dashed var(--accent);
  outline-offset: -12px;
  background: color-mix(in srgb, var(--surface) 92%, transparent);
}

/* Passing over its text would count as leaving it. */
.target > * {
  pointer-events: none;
}
</style>
