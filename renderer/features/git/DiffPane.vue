<script setup lang="ts">
import type { FileChange } from '@shared/domain/git';
import { Columns2, Rows2, SquareArrowOutUpRight } from '@lucide/vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import { useChangeView } from '../changes/store';
import { codeAddress } from '../code/address';
import SensitiveCover from '../code/SensitiveCover.vue';
import { useSecrets } from '../code/secrets';
import { useCommands } from '../commands/registry';
import ChangeMark from './ChangeMark.vue';
import { useDesk } from './desk';
import DiffText from './DiffText.vue';
import FileName from './FileName.vue';

const {
  path,
  from = undefined,
  change,
} = defineProps<{ of: string; path: string; from?: string; change: FileChange }>();
const { projectId } = useDesk();
const [view, router, secrets] = [useChangeView(), useRouter(), useSecrets()];
const isSensitive = (): boolean => [path, from].some((name) => name && secrets.isSensitive(projectId, name));
const canOpen = (): boolean => change !== 'deleted' && !path.endsWith('/');
const open = (): Promise<unknown> => router.push(codeAddress({ projectId }, { path, line: 1 }));
const turn = (): void => void (view.sideBySide = !view.sideBySide);

useCommands(() => [
  canOpen() && { id: 'git.openFile', group: 'Git', title: t('git.openFile'), run: open },
  { id: 'git.sideBySide', group: 'Git', title: t(view.sideBySide ? 'git.inline' : 'git.sideBySide'), run: turn },
]);
</script>

<template>
  <div class="fill">
    <div class="row git-bar">
      <ChangeMark :change /><FileName :path :from />
      <UiBadge v-if="of === 'staged'" tone="accent">{{ t('git.groups.staged') }}</UiBadge>
      <UiButton
        variant="quiet"
        :icon="view.sideBySide ? Rows2 : Columns2"
        :label="t(view.sideBySide ? 'git.inline' : 'git.sideBySide')"
        @click="turn"
      />
      <UiButton
        v-if="canOpen()"
        variant="quiet"
        :icon="SquareArrowOutUpRight"
        :label="t('git.openFile')"
        @click="open"
      />
      <slot />
    </div>
    <SensitiveCover :project-id :path :from>
      <DiffText :key="isSensitive() ? path : ''" :of :path :from :reveals="isSensitive()" />
    </SensitiveCover>
  </div>
</template>
