<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { isRunning } from '@shared/domain/task-status';
import { computed, ref, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import { forgetStoredOf } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiLoading from '../../ui/UiLoading.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFileDrafts } from '../code/drafts';
import { useFetched } from '../connection/fetched';
import { forgetKeptFilesOf } from '../conversation/kept-files';
import { useFinder } from '../search/store';
import { useTasks } from '../tasks/store';
import { useProjects } from './store';
import UnappliedList from './UnappliedList.vue';
import UnsavedFiles from './UnsavedFiles.vue';

/** Of a project that `isUnlisted`, only the data is left to remove. */
const { project, isUnlisted } = defineProps<{ project: Project; isUnlisted?: boolean }>();
const emit = defineEmits<{ close: [] }>();
const [router, finder, projects, tasks, removing] = [useRouter(), useFinder(), useProjects(), useTasks(), useAction()];

const how = ref<'keep' | 'erase'>(isUnlisted ? 'erase' : 'keep');
const ways = computed(() =>
  (['keep', 'erase'] as const).map((value) => ({
    value,
    label: t(`projectRemoval.${value}`),
    hint: t(`projectRemoval.${value}Hint`),
  })),
);
const withData = computed(() => how.value === 'erase');
const live = computed(() =>
  tasks.newestFirst.filter((task) => task.projectId === project.id && isRunning(task.status)),
);
const preview = useFetched(
  async (broker) => (withData.value ? broker.call('projects.previewRemoval', { projectId: project.id }) : null),
  withData,
  () => live.value.length,
);
const running = computed(() => (live.value.length > 0 ? live.value : (preview.value?.running ?? [])));

const fileDrafts = useFileDrafts();
const unsaved = computed(() => fileDrafts.allOf(project.id));
const losesWork = computed(() => Boolean(preview.value?.digest) || unsaved.value.length > 0);

const warnings = ref<string[]>([]);
const agrees = ref(false);
watch(
  () => preview.value?.digest,
  () => (agrees.value = false),
);
const mayRemove = computed(() => {
  if (running.value.length > 0) return false;
  return !withData.value || (!!preview.value && !preview.loading && (!losesWork.value || agrees.value));
});

function forgetDrafts(ids: string[]): void {
  for (const draft of unsaved.value) fileDrafts.drop(draft, draft.path);
  forgetStoredOf(ids);
  forgetKeptFilesOf(ids);
}

async function remove(): Promise<void> {
  const isErasing = withData.value;
  const taskIds = tasks.newestFirst.flatMap(({ id, projectId }) => (projectId === project.id ? id : []));
  const isShown = finder.where?.projectId === project.id;
  const losing = preview.value?.digest ?? undefined;
  // Its pages would go on asking about it, and open its index again.
  if (isShown) await router.push('/projects');
  const isDone = await removing.run(
    async () => (warnings.value = await projects.remove(project.id, isErasing, losing)),
  );
  if (isDone && isErasing) forgetDrafts([project.id, ...taskIds]);
  if (!isDone) await preview.reload();
  else if (warnings.value.length === 0) emit('close');
}
</script>

<template>
  <UiDialog
    v-if="warnings.length"
    :title="project.name"
    :description="t('projectRemoval.doneWithWarnings')"
    @close="emit('close')"
  >
    <UiCallout v-for="warning in warnings" :key="warning" tone="warning">{{ translate(warning) }}</UiCallout>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.dismiss') }}</UiButton>
    </template>
  </UiDialog>
  <UiDialog
    v-else
    :title="t('projectRemoval.title', { name: project.name })"
    :description="t(project.demo ? 'projectRemoval.demo' : 'projectRemoval.description', { path: project.path })"
    :width="560"
    @close="emit('close')"
  >
    <p v-if="isUnlisted">{{ t('projectRemoval.eraseHint') }}</p>
    <UiChoice v-else v-model="how" class="fixed" :label="t('projectRemoval.how')" :options="ways" />
    <UiCallout v-if="running.length" tone="warning">
      <p>{{ t('projectRemoval.running') }}</p>
      <p v-for="{ id, title } in running" :key="id" class="truncate medium">{{ title }}</p>
    </UiCallout>
    <template v-else-if="withData">
      <UiLoading v-if="preview.loading" :label="t('projectRemoval.looking')" />
      <UiResource v-else v-slot="{ value }" :of="preview">
        <template v-if="value">
          <p>
            {{ t('projectRemoval.tasks', { count: value.tasks }) }}
            {{ value.applied && !project.demo ? t('projectRemoval.applied', { count: value.applied }) : '' }}
            {{ losesWork ? '' : t('projectRemoval.nothingLost') }}
          </p>
          <template v-if="losesWork">
            <UnappliedList v-if="value.unapplied.length" :work="value.unapplied" />
            <UnsavedFiles :drafts="unsaved" />
            <label class="row"><input v-model="agrees" type="checkbox" />{{ t('projectRemoval.agree') }}</label>
          </template>
        </template>
      </UiResource>
    </template>
    <UiError v-if="removing.error" :error="removing.error" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton :variant="withData ? 'danger' : 'primary'" :disabled="!mayRemove" :busy="removing.busy" @click="remove">
        {{ t(withData ? 'projectRemoval.removeAndDelete' : 'projectRemoval.remove') }}
      </UiButton>
    </template>
  </UiDialog>
</template>
