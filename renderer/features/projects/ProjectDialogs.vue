<script setup lang="ts">
import { t } from '../../locales';
import { useCommands } from '../commands/registry';
import { onWindowFocus } from '../connection/polling';
import { useFinder } from '../search/store';
import ImportProjectDialog from '../settings/ImportProjectDialog.vue';
import ImportChoice from './ImportChoice.vue';
import NewWorkspaceDialog from './NewWorkspaceDialog.vue';
import RemoveProjectDialog from './RemoveProjectDialog.vue';
import { useProjects } from './store';

const [finder, projects] = [useFinder(), useProjects()];
const close = (): void => void (projects.dialog = null);

// A project may have been added or removed on the command line, or in another tab.
onWindowFocus(projects.list.reload);

useCommands(() => {
  const group = t('nav.projects');
  const project = projects.find(finder.where?.projectId ?? '');
  const show = (dialog: typeof projects.dialog) => (): void => void (projects.dialog = dialog);
  return [
    { id: 'projects.create', needs: 'edit', group, title: t('newWorkspace.action'), run: show({ kind: 'create' }) },
    {
      id: 'projects.import',
      needs: 'configure',
      group,
      title: t('projectList.import'),
      run: show({ kind: 'import', projectId: project?.id }),
    },
    project && {
      id: 'projects.trust',
      needs: 'configure',
      group,
      title: t('projectOverview.trust'),
      run: () => projects.askTrust(project),
    },
    project && {
      id: 'projects.remove',
      needs: 'configure',
      group,
      title: t('projectRemoval.action', { name: project.name }),
      run: show({ kind: 'remove', project }),
    },
  ];
});
</script>

<template>
  <NewWorkspaceDialog v-if="projects.dialog?.kind === 'create'" @close="close" />
  <RemoveProjectDialog
    v-else-if="projects.dialog?.kind === 'remove'"
    :key="projects.dialog.project.id"
    :project="projects.dialog.project"
    :is-unlisted="projects.dialog.isUnlisted"
    @close="close"
  />
  <template v-else-if="projects.dialog">
    <ImportProjectDialog v-if="projects.dialog.projectId" :project-id="projects.dialog.projectId" @close="close" />
    <ImportChoice v-else @close="close" />
  </template>
</template>
