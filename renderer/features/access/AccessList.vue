<script setup lang="ts">
import type { ProjectAccess } from '@shared/domain/access';
import type { Project } from '@shared/domain/project';
import { t } from '../../locales';
import { useProjects } from '../projects/store';
import EntryList from '../settings/EntryList.vue';

const { project, name } = defineProps<{
  project: Project;
  name: Exclude<keyof ProjectAccess, 'sandbox' | 'containerImage' | 'rules' | 'network'>;
}>();
const projects = useProjects();

function store(change: (entries: string[]) => string[]): Promise<void> {
  return projects.changeAccess(project.id, (access) => ({ [name]: change(access[name]) }));
}
</script>

<template>
  <EntryList
    :label="t(`access.lists.${name}.label`)"
    :hint="t(`access.lists.${name}.hint`)"
    :entries="project.access[name]"
    :store
  />
</template>
