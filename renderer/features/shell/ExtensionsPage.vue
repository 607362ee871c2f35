<script setup lang="ts">
import { computed } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiTabs from '../../ui/UiTabs.vue';
import UiTitleBar from '../../ui/UiTitleBar.vue';
import { useCommands } from '../commands/registry';
import { useProjects } from '../projects/store';
import { extensionTabs } from './extension-tabs';

const ALL = 'all';
const route = useRoute();
const router = useRouter();
const projects = useProjects();
const tabs = computed(() => extensionTabs.map(({ name, title }) => ({ value: name, label: title() })));
const shown = computed(() => extensionTabs.find(({ name }) => name === route.query.tab) ?? extensionTabs[0]);
const projectId = computed(() => projects.list.value?.find(({ id }) => id === route.query.project)?.id);
const scopes = computed(() => [
  { value: ALL, label: t('frame.allProjects') },
  ...(projects.list.value ?? []).map(({ id, name, path }) => ({ value: id, label: name, hint: path })),
]);

function show(tab: string | undefined, project: string | undefined): void {
  void router.replace({ query: { tab, project: project === ALL ? undefined : project } });
}

useCommands(() =>
  tabs.value.map(({ value, label }) => ({
    id: `extensions.show.${value}`,
    group: t('frame.extensions'),
    title: label,
    run: () => show(value, projectId.value),
  })),
);
</script>

<template>
  <div class="fill">
    <UiTitleBar :title="t('frame.extensions')">
      <p class="muted" :title="t('frame.extensionsHint')">{{ t('frame.extensionsHint') }}</p>
    </UiTitleBar>
    <UiTabs
      :model-value="shown.name"
      :label="t('frame.extensions')"
      :tabs
      @update:model-value="show($event, projectId)"
    >
      <template #tools>
        <UiSelect
          quiet
          class="scope"
          :model-value="projectId ?? ALL"
          :label="t('frame.extensionsFor')"
          :options="scopes"
          @update:model-value="show(shown.name, $event)"
        />
      </template>
      <div class="scroll">
        <div class="page">
          <UiBoundary :key="projectId ?? ALL"><component :is="shown.component" :project-id /></UiBoundary>
        </div>
      </div>
    </UiTabs>
  </div>
</template>

<style scoped>
.page {
  max-width: calc(var(--reading-width) + 168px);
  margin: 0 auto;
  padding: 20px 24px 48px;
}

:deep(.scope) {
  max-width: 280px;
}
</style>
