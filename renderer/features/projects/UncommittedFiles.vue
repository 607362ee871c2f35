<script setup lang="ts">
import type { FileChange, GitFile, GitStatus } from '@shared/domain/git';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import type { Resource } from '../../ui/resource';
import type { Tone } from '../../ui/tone';
import UiResource from '../../ui/UiResource.vue';
import FileName from '../git/FileName.vue';
import HomeSection from '../home/HomeSection.vue';

const tones: Record<FileChange, Tone> = {
  added: 'success',
  untracked: 'success',
  modified: 'warning',
  renamed: 'accent',
  deleted: 'danger',
  conflicted: 'danger',
};

defineProps<{ projectId: string; status: Resource<GitStatus> }>();
const changeOf = ({ staged, unstaged }: GitFile): FileChange => unstaged ?? staged ?? 'modified';
</script>

<template>
  <HomeSection
    :title="t('projectOverview.uncommitted')"
    :all="`/projects/${projectId}/git`"
    :total="status.value?.counts.files"
    :shown="status.value?.files.length"
  >
    <UiResource v-slot="{ value: { files } }" :of="status">
      <p v-if="files.length === 0" class="muted">{{ t('projectOverview.clean') }}</p>
      <ul v-else class="flush">
        <li v-for="file in files" :key="file.path">
          <RouterLink
            class="row item"
            :to="{ path: `/projects/${projectId}/git`, query: { file: file.path } }"
            :title="file.path"
          >
            <FileName :path="file.path" />
            <span class="small toned fixed" :data-tone="tones[changeOf(file)]">
              {{ t(`projectOverview.changes.${changeOf(file)}`) }}
            </span>
          </RouterLink>
        </li>
      </ul>
    </UiResource>
  </HomeSection>
</template>

<style scoped>
.flush {
  margin: -4px -8px;
}
</style>
