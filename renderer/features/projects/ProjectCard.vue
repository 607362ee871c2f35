<script setup lang="ts">
import type { Brief } from '@shared/domain/brief';
import { formatCommand } from '@shared/domain/command-line';
import type { GitHead } from '@shared/domain/git';
import type { Project } from '@shared/domain/project';
import { checksOf } from '@shared/domain/project-checks';
import { Shield } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import type { Resource } from '../../ui/resource';
import UiButton from '../../ui/UiButton.vue';
import FileLink from '../brief/FileLink.vue';
import LandTogetherButton from '../landing/LandTogetherButton.vue';
import { useProjects } from './store';

const LANGUAGES_SHOWN = 4;
const ENTRY_POINTS_SHOWN = 4;
/** In place of what is still being found out. A failure is shown by the section that it belongs to. */
const UNKNOWN = '…';

const { project, brief, head } = defineProps<{ project: Project; brief: Resource<Brief>; head?: GitHead }>();
const projects = useProjects();

const branch = computed(() => {
  if (!head) return UNKNOWN;
  if (head.state === 'none') return t('projectOverview.noGit');
  return head.branch ?? t('git.detachedAt', { name: head.commit?.slice(0, 7) ?? '' });
});
const languages = computed(() => project.facts.languages.slice(0, LANGUAGES_SHOWN).map(({ name }) => name));
const noted = (wanted: string): Brief['claims'] => brief.value?.claims.filter(({ note }) => note === wanted) ?? [];
const frameworks = computed(() => [...new Set(noted('framework').map(({ subject }) => subject))]);
const entryPoints = computed(() => noted('entryPoint').slice(0, ENTRY_POINTS_SHOWN));
const nothing = computed(() => (brief.value ? t('projects.noneFound') : UNKNOWN));
const checks = computed(() => checksOf(project).map(formatCommand));
</script>

<template>
  <section class="stack card" :aria-label="t('projects.about')">
    <div class="stack tight">
      <h1 class="truncate">{{ project.name }}</h1>
      <p v-if="project.preferences?.description" class="verbatim">{{ project.preferences.description }}</p>
      <p class="muted code verbatim">{{ project.path }}</p>
    </div>
    <dl class="facts">
      <dt>{{ t('projectOverview.branch') }}</dt>
      <dd class="verbatim">{{ branch }}</dd>
      <dt>{{ t('projects.languages') }}</dt>
      <dd>
        {{ languages.join(', ') || t('projects.noneFound') }}
        <p class="muted small">{{ t('common.files', { count: project.facts.fileCount }) }}</p>
      </dd>
      <dt>{{ t('projectOverview.frameworks') }}</dt>
      <dd>{{ frameworks.join(', ') || nothing }}</dd>
      <dt>{{ t('projectOverview.entryPoints') }}</dt>
      <dd class="stack tight">
        <FileLink v-for="{ path, line } in entryPoints" :key="path" :path :line />
        <template v-if="entryPoints.length === 0">{{ nothing }}</template>
      </dd>
      <dt>{{ t('checks.title') }}</dt>
      <dd class="row wrap">
        <code v-for="line in checks" :key="line" class="chip">{{ line }}</code>
        <template v-if="checks.length === 0">{{ t('projects.noneFound') }}</template>
      </dd>
    </dl>
    <div class="row wrap buttons">
      <UiButton :icon="Shield" needs="configure" @click="projects.askTrust(project)">
        {{ t('trust.current', { level: t(`trust.levels.${project.trust}.label`) }) }}
      </UiButton>
      <LandTogetherButton :project-id="project.id" />
    </div>
  </section>
</template>

<style scoped>
.card {
  padding: 14px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--raised);
}

h1 {
  font-size: var(--text-lg);
}

.buttons > * {
  flex: auto;
  justify-content: center;
}

.facts {
  grid-template-columns: 78px minmax(0, 1fr);
}
</style>
