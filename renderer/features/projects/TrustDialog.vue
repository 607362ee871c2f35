<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { trustLevels } from '@shared/domain/vocabulary';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiChoice from '../../ui/UiChoice.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import TrustReport from '../trust/TrustReport.vue';
import ProjectFacts from './ProjectFacts.vue';
import { useProjects } from './store';

const { project } = defineProps<{ project: Project; toEdit: boolean }>();
const emit = defineEmits<{ close: [] }>();

const projects = useProjects();
const report = useFetched(
  (broker) => broker.call('trust.report', { projectId: project.id }),
  () => project.id,
);
const saving = useAction();
const level = ref(project.trust);
const levels = computed(() =>
  trustLevels.map((value) => ({
    value,
    label: t(`trust.levels.${value}.label`),
    hint: t(`trust.levels.${value}.hint`),
  })),
);

async function save(): Promise<void> {
  if (await saving.run(() => projects.trust(project.id, level.value))) emit('close');
}
</script>

<template>
  <UiFormDialog
    :title="t('trust.title', { name: project.name })"
    :description="t(toEdit ? 'trust.neededToEdit' : 'trust.description')"
    :width="620"
    :submit-label="t(`trust.levels.${level}.confirm`)"
    :action="saving"
    @submit="save"
    @close="emit('close')"
  >
    <template #before>
      <p class="block code fixed">{{ project.path }}</p>
      <ProjectFacts :facts="project.facts" />
      <UiResource v-slot="{ value }" :of="report"><TrustReport class="fixed" :report="value" /></UiResource>
    </template>
    <UiChoice v-model="level" :label="t('trust.level')" :options="levels" />
  </UiFormDialog>
</template>
