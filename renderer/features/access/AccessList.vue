<script setup lang="ts">
import type { ProjectAccess } from '@shared/domain/access';
import type { Project } from '@shared/domain/project';
import { X } from '@lucide/vue';
import { ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useProjects } from '../projects/store';

const { project, name } = defineProps<{
  project: Project;
  name: Exclude<keyof ProjectAccess, 'sandbox' | 'containerImage' | 'rules' | 'network'>;
}>();
const projects = useProjects();
const saving = useAction();
const typed = ref('');
const id = useId();

function save(change: (entries: string[]) => string[]): Promise<boolean> {
  return saving.run(() => projects.changeAccess(project.id, (access) => ({ [name]: change(access[name]) })));
}

async function add(): Promise<void> {
  if (await save((entries) => [...entries, typed.value])) typed.value = '';
}
</script>

<template>
  <form class="stack list" :aria-labelledby="`${id}-label`" @submit.prevent="add">
    <div class="row">
      <div class="grow">
        <label :id="`${id}-label`" :for="id" class="medium">{{ t(`access.lists.${name}.label`) }}</label>
        <p class="muted small">{{ t(`access.lists.${name}.hint`) }}</p>
      </div>
      <input
        :id
        v-model="typed"
        class="input code fixed"
        spellcheck="false"
        autocomplete="off"
        @input="saving.error = null"
      />
      <UiButton type="submit" :disabled="!typed.trim()" :busy="saving.busy">{{ t('access.add') }}</UiButton>
    </div>
    <ul v-if="project.access[name].length" class="row wrap">
      <li v-for="entry in project.access[name]" :key="entry" class="row chip">
        <code>{{ entry }}</code>
        <button
          type="button"
          class="row muted"
          :aria-label="t('access.remove', { entry })"
          :title="t('access.remove', { entry })"
          @click="save((entries) => entries.filter((other) => other !== entry))"
        >
          <X />
        </button>
      </li>
    </ul>
    <UiError v-if="saving.error" :error="saving.error" />
  </form>
</template>

<style scoped>
.list {
  padding: 11px 14px;
}

.input {
  width: min(200px, 35%);
}

ul,
li {
  gap: 4px;
}
</style>
