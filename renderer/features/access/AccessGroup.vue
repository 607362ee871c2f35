<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiSelect from '../../ui/UiSelect.vue';
import { useProjects } from '../projects/store';
import SettingFrame from '../settings/SettingFrame.vue';
import AccessList from './AccessList.vue';

const { project } = defineProps<{ project: Project; name: 'network' | 'paths' | 'secrets' }>();
const projects = useProjects();

const lists = {
  network: ['allowedDomains', 'deniedDomains'],
  paths: ['readablePaths', 'writablePaths', 'forbiddenPaths'],
  secrets: ['sensitivePaths', 'grantedFiles', 'grantedVariables'],
} as const;
const networks = computed(() =>
  (['ask', 'off'] as const).map((value) => ({ value, label: t(`projectSettings.networks.${value}`) })),
);

const storeNetwork = (network: 'ask' | 'off'): Promise<void> => projects.changeAccess(project.id, () => ({ network }));
</script>

<template>
  <section class="stack">
    <div class="stack tight">
      <h2>{{ t(`access.sections.${name}.title`) }}</h2>
      <p class="muted small">{{ t(`access.sections.${name}.hint`) }}</p>
    </div>
    <div class="group">
      <SettingFrame
        v-if="name === 'network'"
        v-slot="{ id, save }"
        :label="t('projectSettings.names.network')"
        :hint="t('projectSettings.hints.network')"
        :store="storeNetwork"
      >
        <UiSelect
          :id
          :label="t('projectSettings.names.network')"
          :options="networks"
          :model-value="project.access.network ?? 'ask'"
          :disabled="!may('configure')"
          @update:model-value="save"
        />
      </SettingFrame>
      <AccessList v-for="list in lists[name]" :key="list" :project :name="list" />
      <slot />
    </div>
  </section>
</template>
