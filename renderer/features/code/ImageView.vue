<script setup lang="ts">
import { ImageOff } from '@lucide/vue';
import { ref, watch } from 'vue';
import { t } from '../../locales';
import UiEmpty from '../../ui/UiEmpty.vue';

const { url } = defineProps<{ url: string; path: string }>();
const size = ref('');
const isBroken = ref(false);
watch(
  () => url,
  () => (isBroken.value = false),
);

function measure({ target }: Event): void {
  const { naturalWidth, naturalHeight } = target as HTMLImageElement;
  size.value = `${naturalWidth} × ${naturalHeight}`;
}
</script>

<template>
  <UiEmpty v-if="isBroken" :icon="ImageOff" :title="t('editor.brokenImage')" />
  <div v-else class="stack picture">
    <img :src="url" :alt="path" @load="measure" @error="isBroken = true" />
    <p class="muted small">{{ size }}</p>
  </div>
</template>

<style scoped>
.picture {
  flex: 1;
  align-items: center;
  justify-content: center;
  min-height: 0;
  padding: 16px;
}

img {
  min-height: 0;
  max-width: 100%;
  background: repeating-conic-gradient(var(--selected) 0 25%, transparent 0 50%) 0 0 / 16px 16px;
  object-fit: contain;
}
</style>
