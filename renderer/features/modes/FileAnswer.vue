<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { useId } from 'vue';
import { t } from '../../locales';
import { useFetched } from '../connection/fetched';

/** As many as a browser's list shows without scrolling. */
const MAX_SUGGESTIONS = 12;

defineOptions({ inheritAttrs: false });
const { task } = defineProps<{ task: Task; options?: string[] }>();
const path = defineModel<string>({ required: true });
const id = useId();
const found = useFetched(
  (broker) =>
    broker.call('search.files', {
      projectId: task.projectId,
      taskId: task.id,
      query: path.value,
      limit: MAX_SUGGESTIONS,
    }),
  path,
);
</script>

<template>
  <input
    v-bind="$attrs"
    v-model="path"
    class="input code"
    :list="id"
    spellcheck="false"
    :placeholder="t('questions.file')"
  />
  <datalist :id>
    <option
      v-for="option in new Set([...(options ?? []), ...(found.value ?? []).map((file) => file.path)])"
      :key="option"
      :value="option"
    />
  </datalist>
</template>
