<script setup lang="ts">
import type { Project } from '@shared/domain/project';
import { computed, ref, useId, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useProjects } from './store';

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const saving = useAction();
const id = useId();
const saved = computed(() => project.setupCommand ?? '');
const line = ref(saved.value);
watch(saved, (command) => (line.value = command));

const hint = computed(() => t(saved.value && project.trust !== 'commands' ? 'setup.notTrusted' : 'setup.hint'));

function save(): Promise<boolean> {
  return saving.run(() => projects.setSetupCommand(project.id, line.value.trim() || null));
}
</script>

<template>
  <form class="stack" @submit.prevent="save">
    <div>
      <label :for="id" class="medium">{{ t('setup.label') }}</label>
      <p class="muted small">{{ hint }}</p>
    </div>
    <div class="row">
      <input :id v-model="line" class="input code grow" spellcheck="false" @input="saving.error = null" />
      <UiButton type="submit" :busy="saving.busy" :disabled="line.trim() === saved" needs="configure">{{
        t('setup.save')
      }}</UiButton>
    </div>
    <UiError v-if="saving.error" :error="saving.error" />
  </form>
</template>

<style scoped>
form {
  gap: 8px;
  padding: 11px 14px;
}
</style>
