<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { sandboxLevels } from '@shared/domain/vocabulary';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useProjects } from '../projects/store';
import SandboxNote from '../sandbox/SandboxNote.vue';

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const saving = useAction();

const sandbox = ref(project.access.sandbox);
const containerImage = ref(project.access.containerImage);
const isChanged = computed(
  () => sandbox.value !== project.access.sandbox || containerImage.value !== project.access.containerImage,
);
const options = computed(() =>
  sandboxLevels.map((value) => ({
    value,
    label: t(`access.levels.${value}.label`),
    hint: t(`access.levels.${value}.hint`),
  })),
);

function reset(): void {
  ({ sandbox: sandbox.value, containerImage: containerImage.value } = project.access);
  saving.error = null;
}
watch([() => project.access.sandbox, () => project.access.containerImage], reset);

function save(): Promise<boolean> {
  const changes = { sandbox: sandbox.value, containerImage: containerImage.value };
  return saving.run(() => projects.changeAccess(project.id, () => changes));
}
</script>

<template>
  <form class="stack" @submit.prevent="save">
    <h2>{{ t('access.sandbox') }}</h2>
    <UiChoice v-model="sandbox" :label="t('access.sandbox')" :options />
    <UiField v-if="sandbox === 'container'" v-slot="{ id }" :label="t('access.image')" :hint="t('access.imageHint')">
      <input :id v-model.trim="containerImage" class="input code" required spellcheck="false" />
    </UiField>
    <UiError v-if="saving.error" :error="saving.error" />
    <template v-if="isChanged">
      <UiCallout v-if="sandbox === 'full-access'" tone="danger">{{ t('access.fullAccessWarning') }}</UiCallout>
      <div class="row">
        <UiButton
          type="submit"
          :variant="sandbox === 'full-access' ? 'danger' : 'primary'"
          :busy="saving.busy"
          needs="configure"
        >
          {{ t('access.useLevel') }}
        </UiButton>
        <UiButton variant="quiet" needs="configure" @click="reset">{{ t('common.cancel') }}</UiButton>
      </div>
    </template>
    <SandboxNote v-else :project-id="project.id" />
  </form>
</template>
