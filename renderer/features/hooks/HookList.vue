<script setup lang="ts">
import { listHooks } from '@shared/api/hook-paging';
import type { Hook } from '@shared/domain/hooks';
import { Import, Plus, RefreshCw, Webhook } from '@lucide/vue';
import { computed, ref, shallowRef } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { useProjects } from '../projects/store';
import HookDialog from './HookDialog.vue';
import HookImport from './HookImport.vue';
import HookRow from './HookRow.vue';
import HookTrial from './HookTrial.vue';

/** With a project, also its own hooks and what its repository offers. */
const { projectId } = defineProps<{ projectId?: string }>();
const projects = useProjects();
const listed = useFetched((broker) => listHooks(broker, projectId));
const agreed = computed(() => listed.value?.hooks.filter(({ standing }) => standing !== 'offered') ?? []);
const offered = computed(() => listed.value?.hooks.filter(({ standing }) => standing === 'offered') ?? []);
const edited = shallowRef<{ hook: Hook | null } | null>(null);
const tried = shallowRef<Hook | null>(null);
const isImporting = ref(false);
const isUntrusted = computed(
  () => projectId !== undefined && (projects.find(projectId)?.trust ?? 'commands') !== 'commands',
);

useCommands(() => [
  {
    id: 'hooks.add',
    needs: 'configure',
    group: t('hooks.title'),
    title: t('hooks.add'),
    run: () => (edited.value = { hook: null }),
  },
  {
    id: 'hooks.import',
    needs: 'configure',
    group: t('hooks.title'),
    title: t('hooks.importing.title'),
    run: () => (isImporting.value = true),
  },
]);
</script>

<template>
  <div class="stack" role="group" :aria-label="t('hooks.title')">
    <div class="row">
      <p class="muted small grow">{{ t(projectId ? 'hooks.projectHint' : 'hooks.hint') }}</p>
      <UiButton v-if="projectId" variant="quiet" :icon="RefreshCw" :label="t('hooks.reload')" @click="listed.reload" />
      <UiButton :icon="Import" needs="configure" @click="isImporting = true">{{ t('hooks.import') }}</UiButton>
      <UiButton :icon="Plus" needs="configure" @click="edited = { hook: null }">{{ t('hooks.add') }}</UiButton>
    </div>
    <UiResource v-slot="{ value: { hooks, errors } }" :of="listed">
      <UiCallout v-if="isUntrusted && hooks.length" tone="warning">{{ t('hooks.needsTrust') }}</UiCallout>
      <UiError v-for="error in errors" :key="error.message" :error />
      <ul v-if="agreed.length" class="group">
        <HookRow
          v-for="hook in agreed"
          :key="hook.id"
          :hook
          :project-id
          @changed="listed.reload"
          @edit="edited = { hook }"
          @try="tried = hook"
        />
      </ul>
      <div v-else class="group">
        <UiEmpty :icon="Webhook" :title="t('hooks.none')" :hint="t('hooks.noneHint')" />
      </div>
      <div v-if="offered.length" class="stack tight" role="group" :aria-label="t('hooks.offered')">
        <h2 class="caption">{{ t('hooks.offered') }}</h2>
        <p class="muted small">{{ t('hooks.offeredHint') }}</p>
        <ul class="group">
          <HookRow v-for="hook in offered" :key="hook.id" :hook :project-id @changed="listed.reload" />
        </ul>
      </div>
    </UiResource>
    <HookDialog v-if="edited" :hook="edited.hook" :project-id @saved="listed.reload" @close="edited = null" />
    <HookImport v-if="isImporting" :project-id @saved="listed.reload" @close="isImporting = false" />
    <HookTrial v-if="tried && projectId" :hook="tried" :project-id @close="tried = null" />
  </div>
</template>
