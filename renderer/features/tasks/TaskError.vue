<script setup lang="ts">
import type { ErrorData } from '@shared/errors';
import { computed } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useProjects } from '../projects/store';

const { projectId } = defineProps<{ error: ErrorData; projectId: string }>();
const projects = useProjects();
const router = useRouter();
const project = computed(() => projects.find(projectId));
</script>

<template>
  <UiError :error>
    <slot />
    <UiButton
      v-if="error.code === 'PROJECT_NOT_TRUSTED' && project"
      needs="configure"
      @click="projects.askTrust(project, true)"
    >
      {{ t('trust.change') }}
    </UiButton>
    <UiButton v-if="error.code === 'MODEL_UNAVAILABLE'" @click="router.push('/models')">{{
      t('models.open')
    }}</UiButton>
  </UiError>
</template>
