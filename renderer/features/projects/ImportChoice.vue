<script setup lang="ts">
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useProjects } from './store';

const emit = defineEmits<{ close: [] }>();
const projects = useProjects();
const options = computed(() =>
  (projects.list.value ?? []).map(({ id, name, path }) => ({ value: id, label: name, hint: path })),
);
const projectId = ref(options.value[0]?.value ?? '');

function openFolder(): Promise<void> {
  emit('close');
  return projects.chooseFolder();
}
</script>

<template>
  <UiDialog :title="t('projectList.importTitle')" :description="t('projectList.importWhere')" @close="emit('close')">
    <UiSelect v-if="projectId" v-model="projectId" :label="t('projectList.project')" :options />
    <UiEmpty v-else :title="t('projects.none')" :hint="t('projects.noneHint')" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton v-if="projectId" variant="primary" @click="projects.dialog = { kind: 'import', projectId }">
        {{ t('projectList.next') }}
      </UiButton>
      <UiButton v-else variant="primary" @click="openFolder">{{ t('projects.open') }}</UiButton>
    </template>
  </UiDialog>
</template>
