<script setup lang="ts">
import { PROJECT_FILE } from '@shared/domain/project-file';
import { FileDown, FileUp } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useProjects } from '../projects/store';
import ExportProjectDialog from './ExportProjectDialog.vue';
import ImportProjectDialog from './ImportProjectDialog.vue';
import ProjectSettingsForm from './ProjectSettingsForm.vue';
import SettingsLayout from './SettingsLayout.vue';

const parts = ['general', 'commands', 'isolation', 'paths', 'network', 'secrets', 'rules', 'mcp', 'lessons'] as const;

const SPACE_ABOVE_PX = 72;

const { projectId } = defineProps<{ projectId: string }>();
const projects = useProjects();
const loaded = useFetched(
  () => projects.refresh(projectId),
  () => projectId,
);
const project = computed(() => projects.find(projectId));
const dialog = ref<'export' | 'import' | null>(null);
const outcome = ref<'exported' | 'imported' | null>(null);
/** Each part of the form holds its own copy of a value, so after an import it is made anew. */
const imports = ref(0);
const current = ref<(typeof parts)[number]>('general');

function markCurrent(scroller: HTMLElement): void {
  const line = scroller.getBoundingClientRect().top + 2 * SPACE_ABOVE_PX;
  const topOf = (part: string): number =>
    scroller.querySelector(`[data-part='${part}']`)?.getBoundingClientRect().top ?? Infinity;
  const isAtEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
  // The last parts cannot reach the top, so one that was jumped to stays marked.
  if (isAtEnd && topOf(current.value) > line) return;
  current.value = parts.findLast((part) => topOf(part) <= line) ?? 'general';
}

function jumpTo(part: (typeof parts)[number]): void {
  const target = document.querySelector(`[data-part='${part}']`);
  const scroller = target?.closest('.scroll');
  if (!target || !scroller) return;
  current.value = part;
  scroller.scrollTop += target.getBoundingClientRect().top - scroller.getBoundingClientRect().top - SPACE_ABOVE_PX;
  target.querySelector<HTMLElement>('input, button, a')?.focus({ preventScroll: true });
}

useCommands(() => [
  ...(['export', 'import'] as const).map((name) => ({
    id: `projectSettings.${name}`,
    needs: 'configure' as const,
    group: t('projectSettings.title'),
    title: t(`projectSettings.${name}.command`),
    run: () => (dialog.value = name),
  })),
  ...parts.map((part) => ({
    id: `projectSettings.show.${part}`,
    group: t('projectSettings.title'),
    title: t(`projectSettings.parts.${part}`),
    run: () => jumpTo(part),
  })),
]);
</script>

<template>
  <SettingsLayout :label="t('projectSettings.partList')" @scrolled="markCurrent">
    <template #side>
      <button
        v-for="part in parts"
        :key="part"
        type="button"
        class="row item"
        :aria-current="part === current"
        @click="jumpTo(part)"
      >
        {{ t(`projectSettings.parts.${part}`) }}
      </button>
    </template>
    <UiResource :of="loaded">
      <div class="row">
        <p class="grow muted" role="status">
          {{ t(`projectSettings.${outcome ?? 'description'}`, { file: PROJECT_FILE }) }}
        </p>
        <UiButton :icon="FileDown" needs="configure" @click="dialog = 'import'">{{
          t('projectSettings.import.action')
        }}</UiButton>
        <UiButton :icon="FileUp" needs="configure" @click="dialog = 'export'">{{
          t('projectSettings.export.action')
        }}</UiButton>
      </div>
      <ProjectSettingsForm v-if="project" :key="`${project.id} ${imports}`" :project />
    </UiResource>
    <ExportProjectDialog
      v-if="dialog === 'export'"
      :project-id
      @exported="outcome = 'exported'"
      @close="dialog = null"
    />
    <ImportProjectDialog
      v-if="dialog === 'import'"
      :project-id
      @imported="((outcome = 'imported'), imports++)"
      @close="dialog = null"
    />
  </SettingsLayout>
</template>
