<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { checksOf } from '@shared/domain/project-checks';
import { isRunning } from '@shared/domain/task-status';
import { Play, Wrench } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatAge } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import TaskError from '../tasks/TaskError.vue';
import { useTasks } from '../tasks/store';
import CheckResults from './CheckResults.vue';
import GateForm from './GateForm.vue';
import RerunButton from './RerunButton.vue';

const { project } = defineProps<{ project: Project }>();
const { broker } = useConnection();
const tasks = useTasks();
const action = useAction();
const gate = useFetched((from) => from.call('checks.gate', { projectId: project.id }));

const latest = computed(() =>
  tasks.newestFirst.find(({ checksOnly, projectId }) => checksOnly && projectId === project.id),
);
const running = computed(() => (latest.value && isRunning(latest.value.status) ? latest.value : null));
const hasChecks = computed(() => checksOf(project).length > 0 || Boolean(gate.value?.requiredChecks.length));
const hasGate = computed(
  () =>
    Boolean(gate.value?.requiredChecks.length) || (gate.value?.minCoverage ?? gate.value?.maxSeverity ?? null) !== null,
);

const run = (): Promise<boolean> =>
  action.run(() => broker.call('checks.run', { projectId: project.id }).then(tasks.remember));
const stop = (taskId: string): Promise<boolean> => action.run(() => tasks.call('tasks.cancel', { taskId }));
const fix = (): Promise<boolean> =>
  action.run(() => tasks.create({ projectId: project.id, mode: 'fix', goal: t('checks.alone.fixGoal') }));
</script>

<template>
  <section class="stack" :aria-label="t('checks.title')">
    <div class="row wrap">
      <h2 class="grow">{{ t('checks.title') }}</h2>
      <UiButton v-if="running" :busy="action.busy" @click="stop(running.id)">{{ t('checks.alone.stop') }}</UiButton>
      <template v-else>
        <UiButton v-if="latest?.verdict === 'failed'" :icon="Wrench" :disabled="action.busy" needs="edit" @click="fix">
          {{ t('checks.alone.fix') }}
        </UiButton>
        <RerunButton v-if="latest" :task="latest" :action />
        <UiButton v-if="hasChecks" :icon="Play" :disabled="action.busy" needs="check" @click="run">{{
          t('checks.alone.run')
        }}</UiButton>
      </template>
    </div>
    <TaskError v-if="action.error" :error="action.error" :project-id="project.id" />
    <template v-if="latest">
      <CheckResults :task="latest" />
      <p v-if="running" class="row muted" role="status">
        <UiSpinner />
        {{ t('checks.alone.progress', { done: running.checks.length, total: running.checkCommands.length }) }}
        <code class="truncate">{{ running.checkCommands[running.checks.length] }}</code>
      </p>
      <UiError v-else-if="latest.error && latest.status !== 'completed'" :error="latest.error" />
      <p class="muted small">
        {{ formatAge(latest.createdAt) }} ·
        <RouterLink class="link" :to="`/tasks/${latest.id}`">{{ t('checks.alone.output') }}</RouterLink>
      </p>
    </template>
    <p v-else class="muted small">{{ t(hasChecks ? 'checks.alone.hint' : 'checks.alone.none') }}</p>
    <UiDisclosure>
      <template #summary>
        <span class="medium fixed">{{ t('gate.title') }}</span>
        <span class="muted small truncate grow">{{ t(hasGate ? 'gate.on' : 'gate.off') }}</span>
      </template>
      <UiResource v-slot="{ value }" :of="gate"><GateForm :project :saved="value" @saved="gate.reload" /></UiResource>
    </UiDisclosure>
  </section>
</template>
