<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { ref } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import { useProjects } from './store';

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const saving = useAction();
const isAsking = ref(false);

function save(inPlace: boolean): Promise<boolean> {
  return saving.run(() => projects.setInPlace(project.id, inPlace));
}

function toggle(): void {
  if (project.inPlace) void save(false);
  else isAsking.value = true;
}
</script>

<template>
  <div class="stack tight">
    <label class="row medium">
      <input
        type="checkbox"
        :checked="project.inPlace"
        :disabled="!may('configure') || saving.busy"
        @click.prevent="toggle"
      />
      {{ t('inPlace.label') }}
    </label>
    <p class="muted small">{{ t(project.inPlace ? 'inPlace.warning' : 'inPlace.hint') }}</p>
    <UiError v-if="saving.error" :error="saving.error" />
    <UiConfirm
      v-if="isAsking"
      :title="t('inPlace.title')"
      :description="t('inPlace.warning')"
      :confirm-label="t('inPlace.confirm')"
      @confirm="save(true)"
      @close="isAsking = false"
    />
  </div>
</template>

<style scoped>
.stack {
  padding: 11px 14px;
}

p {
  padding-left: 22px;
}
</style>
