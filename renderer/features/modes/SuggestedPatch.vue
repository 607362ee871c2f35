<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../locales';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import CopyButtons from './CopyButtons.vue';

const { patch, path } = defineProps<{ patch: string; path: string; line: number }>();
const tones: Record<string, string> = { '+': 'success', '-': 'danger' };
const lines = computed(() =>
  patch
    .split(/(?<=\n)/)
    .map((text) => ({ text, tone: /^(---|\+\+\+) /.test(text) ? undefined : tones[text.charAt(0)] })),
);
const fileName = computed(() => path.slice(path.lastIndexOf('/') + 1));
</script>

<template>
  <UiDisclosure>
    <template #summary
      ><span class="muted">{{ t('review.fix') }}</span></template
    >
    <pre
      class="block"
    ><span v-for="({ text, tone }, index) in lines" :key="index" :class="{ toned: tone }" :data-tone="tone">{{ text }}</span></pre>
    <div class="row wrap">
      <CopyButtons :text="patch" :file-name="`${fileName}-${line}.patch`" />
      <span class="muted small">{{ t('review.fixHint') }}</span>
    </div>
  </UiDisclosure>
</template>
