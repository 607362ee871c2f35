<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';

const { previewId, path } = defineProps<{ previewId: string; path: string }>();
/** Of the pages so far. One is shown at a time, so that a file of any size is as quick. */
const offsets = ref([0]);
const offset = computed(() => offsets.value.at(-1));
const page = useFetched((broker) => broker.call('plugins.readFile', { previewId, path, offset: offset.value }), offset);
const tones: Record<string, string> = { '+': 'success', '-': 'danger' };
const lines = computed(() =>
  (page.value?.text ?? '')
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line) => ({
      text: `${showInvisible(line, { keepLayout: true })}\n`,
      tone: page.value?.isDiff ? tones[line.charAt(0)] : undefined,
    })),
);
</script>

<template>
  <UiResource v-slot="{ value: { text, next } }" :of="page">
    <p v-if="text === null" class="muted small">{{ t('plugins.notText') }}</p>
    <div v-else :key="offset" class="block code" role="region" tabindex="0" :aria-label="path">
      <span
        v-for="(line, at) in lines"
        :key="at"
        :class="{ toned: line.tone }"
        :data-tone="line.tone"
        v-text="line.text"
      />
    </div>
    <div v-if="next !== null || offset" class="row">
      <UiButton :disabled="!offset" @click="offsets.pop()">{{ t('plugins.previousPart') }}</UiButton>
      <UiButton :disabled="next === null" @click="next === null || next === offset || offsets.push(next)">
        {{ t('plugins.nextPart') }}
      </UiButton>
    </div>
  </UiResource>
</template>
