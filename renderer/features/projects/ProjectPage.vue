<script setup lang="ts">
import { computed, watch } from 'vue';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiResource from '../../ui/UiResource.vue';
import BriefClaim from '../brief/BriefClaim.vue';
import ProjectBrief from '../brief/ProjectBrief.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import GroupList from '../groups/GroupList.vue';
import HomeSection from '../home/HomeSection.vue';
import HomeTasks from '../home/HomeTasks.vue';
import NewTaskForm from '../tasks/NewTaskForm.vue';
import { useTasks } from '../tasks/store';
import ProjectCard from './ProjectCard.vue';
import RecentCommits from './RecentCommits.vue';
import { useProjects } from './store';
import UncommittedFiles from './UncommittedFiles.vue';
import { useLiveGit } from '../git/live';

const FILES_SHOWN = 6;

const { projectId } = defineProps<{ projectId: string }>();
const [projects, tasks] = [useProjects(), useTasks()];
const loaded = useFetched(() => projects.refresh(projectId));
const project = computed(() => projects.find(projectId) ?? loaded.value);
// Asking starts the indexing, so that it is done by the first search or task. The index page tells of a failure.
useFetched((broker) => broker.call('index.status', { projectId }));
const brief = useFetched((broker) => broker.call('brief.get', { projectId }));
const status = useLiveGit(
  (broker) => broker.call('git.status', { projectId, limit: FILES_SHOWN }),
  () => projectId,
);

const ownTasks = computed(() => tasks.newestFirst.filter((task) => task.projectId === projectId));
const risks = computed(() => brief.value?.claims.filter(({ section }) => section === 'risks') ?? []);

watch(
  () => loaded.value,
  (first) => first?.trustChosenAt === null && projects.askTrust(first),
  { once: true },
);

/** Opening the folder detects its languages and checks afresh. */
function refresh(): unknown {
  return Promise.all([project.value && projects.open(project.value.path), brief.reload(), status.reload()]);
}

useCommands(() => [
  { id: 'overview.refresh', group: t('nav.projects'), title: t('projectOverview.refresh'), run: refresh },
]);
</script>

<template>
  <UiResource :of="loaded">
    <div v-if="project" class="scroll">
      <div class="two-columns overview">
        <div class="stack">
          <NewTaskForm :project />
          <UiResource :of="tasks.listing">
            <HomeTasks
              v-if="ownTasks.length"
              :tasks="ownTasks"
              :title="t('home.recentTasks')"
              :all="{ project: projectId }"
            />
          </UiResource>
          <UiBoundary><GroupList :project-id /></UiBoundary>
          <UiBoundary><ProjectBrief :project :fetched="brief" /></UiBoundary>
        </div>
        <div class="stack side">
          <UiBoundary><ProjectCard :project :brief :head="status.value" /></UiBoundary>
          <template v-if="status.value?.state !== 'none'">
            <UncommittedFiles :project-id :status />
            <RecentCommits :project-id :head="status.value?.commit" />
          </template>
          <HomeSection v-if="brief.value" :title="t('projectOverview.risks')">
            <ul v-if="risks.length" class="stack risks">
              <BriefClaim v-for="(claim, at) in risks" :key="at" :claim />
            </ul>
            <p v-else class="muted">{{ t('projectOverview.noRisks') }}</p>
          </HomeSection>
        </div>
      </div>
    </div>
  </UiResource>
</template>

<style scoped>
.overview {
  max-width: 1240px;
  margin: 0 auto;
  padding: 20px 24px 40px;
}

.overview > .stack.side {
  flex-basis: max(320px, 32%);
}

.stack.risks {
  gap: 6px;
}

.risks > li {
  padding-left: 10px;
  border-left: 2px solid var(--warning);
}
</style>
