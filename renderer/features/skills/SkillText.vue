<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';

const INSTRUCTIONS = 'SKILL.md';

const { id, projectId } = defineProps<{ id: string; projectId?: string }>();
const path = ref(INSTRUCTIONS);
/** The first line of each page up to the one that is shown. */
const starts = shallowRef([1]);
const files = shallowRef<string[]>([]);
const options = computed(() => [INSTRUCTIONS, ...files.value].map((value) => ({ value, label: value })));
watch(path, () => (starts.value = [1]), { flush: 'sync' });
const page = useFetched(
  async (broker) => {
    const read = await broker.call('skills.read', {
      name: id,
      projectId,
      path: path.value,
      startLine: starts.value.at(-1),
    });
    if (read.files.length > 0) files.value = read.files;
    return read;
  },
  path,
  starts,
);
</script>

<template>
  <UiSelect v-if="files.length" v-model="path" :label="t('skills.file')" :options />
  <UiResource v-slot="{ value: { text, next } }" :of="page">
    <!-- As the model gets it: rendered Markdown would hide comments and the targets of links. -->
    <pre :key="`${path}:${starts.length}`" class="block code" tabindex="0" role="region" :aria-label="path">{{
      text
    }}</pre>
    <div v-if="next !== null || starts.length > 1" class="row">
      <UiButton :disabled="starts.length === 1" @click="starts = starts.slice(0, -1)">{{
        t('skills.earlier')
      }}</UiButton>
      <UiButton :disabled="next === null || page.loading" @click="starts = [...starts, next ?? 1]">
        {{ t('skills.later') }}
      </UiButton>
    </div>
  </UiResource>
</template>
