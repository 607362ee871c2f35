<script setup lang="ts">
import { Eye, EyeOff, Info, KeyRound, Lock, TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { useProjects } from '../projects/store';
import TaskError from '../tasks/TaskError.vue';
import type { OpenDocument } from './document';
import { useFileDrafts } from './drafts';
import { useSecrets } from './secrets';

const { document } = defineProps<{ document: OpenDocument }>();
defineEmits<{ compare: [] }>();
const [drafts, projects, secrets] = [useFileDrafts(), useProjects(), useSecrets()];
const file = computed(() => document.state.file);
const project = computed(() => projects.find(document.where.projectId));
const lock = computed(() => (file.value?.kind === 'text' ? file.value.lock : null));
/** A clash and a lock have their own lines. */
const error = computed(() => document.state.error ?? (document.clashes || lock.value ? null : document.saving.error));
</script>

<template>
  <div v-if="error" class="fixed failure">
    <TaskError :error :project-id="document.where.projectId">
      <UiButton v-if="document.state.error" @click="document.load()">{{ t('common.retry') }}</UiButton>
      <UiButton
        v-if="
          document.state.error && !document.isSensitive && secrets.isRevealed(document.where.projectId, document.path)
        "
        @click="secrets.setRevealed(document.where.projectId, document.path, false)"
      >
        {{ t('secrets.hide') }}
      </UiButton>
    </TaskError>
  </div>
  <div v-if="document.clashes" class="row notice" data-tone="warning" role="alert">
    <TriangleAlert class="toned" /><span class="grow">{{ t('editor.clash') }}</span>
    <UiButton @click="$emit('compare')">{{ t('editor.compare') }}</UiButton>
  </div>
  <div v-if="document.isSensitive" class="row notice" :data-tone="document.isMasked ? 'neutral' : 'warning'">
    <KeyRound class="toned" />
    <span class="grow">{{ t(document.isMasked ? 'editor.masked' : 'secrets.shown') }}</span>
    <UiButton
      :icon="document.isMasked ? Eye : EyeOff"
      :disabled="file?.lock === 'role'"
      @click="secrets.setRevealed(document.where.projectId, document.path, document.isMasked)"
    >
      {{ t(document.isMasked ? 'secrets.show' : 'secrets.hide') }}
    </UiButton>
  </div>
  <div v-if="lock" class="row notice" data-tone="neutral" role="status">
    <Lock class="toned" /><span class="grow">{{ t(`editor.locks.${lock}`) }}</span>
    <UiButton v-if="lock === 'untrusted' && project" needs="configure" @click="projects.askTrust(project, true)">
      {{ t('trust.change') }}
    </UiButton>
    <RouterLink
      v-else-if="lock === 'taskRuns' || lock === 'rejected'"
      class="link fixed"
      :to="`/tasks/${document.where.taskId}`"
    >
      {{ t('editor.toTask') }}
    </RouterLink>
  </div>
  <p v-if="drafts.isFleeting(document.where, document.path)" class="row notice" data-tone="warning" role="status">
    <TriangleAlert class="toned" />{{ t(document.draft?.isSecret ? 'editor.secretDraft' : 'editor.storageFull') }}
  </p>
  <p v-if="file?.kind === 'large' || file?.kind === 'binary'" class="row notice" data-tone="neutral">
    <Info class="toned" />{{ t(`editor.${file.kind}`) }}
  </p>
</template>

<style scoped>
.notice {
  flex: none;
  min-height: 32px;
  padding: 3px 8px 3px 12px;
  border-bottom: 1px solid var(--border);
  background: color-mix(in srgb, var(--tint) 7%, transparent);
  font-size: var(--text-sm);
}

.notice .button {
  height: 24px;
}

.failure {
  padding: 10px 12px;
}
</style>
