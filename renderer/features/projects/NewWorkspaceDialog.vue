<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { useStored } from '../../ui/stored';
import UiButton from '../../ui/UiButton.vue';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import { desktop } from '../connection/channels';
import { useProjects } from './store';

const emit = defineEmits<{ close: [] }>();
const [projects, creating] = [useProjects(), useAction()];
const name = ref('');
const parent = useStored('workspace.parent', '~');
const git = ref(true);

async function chooseParent(): Promise<void> {
  parent.value = (await desktop?.chooseFolder()) ?? parent.value;
}

async function create(): Promise<void> {
  const request = { parent: parent.value.trim(), name: name.value, git: git.value };
  if (await creating.run(() => projects.create(request))) emit('close');
}
</script>

<template>
  <UiFormDialog
    :title="t('newWorkspace.title')"
    :description="t('newWorkspace.description')"
    :submit-label="t('newWorkspace.create')"
    :action="creating"
    :incomplete="!name.trim() || !parent.trim()"
    @input="creating.error = null"
    @submit="create"
    @close="emit('close')"
  >
    <UiField v-slot="{ id }" :label="t('newWorkspace.name')">
      <input :id v-model="name" class="input" maxlength="255" autofocus spellcheck="false" />
    </UiField>
    <UiField v-slot="{ id }" :label="t('newWorkspace.parent')" :hint="t('newWorkspace.parentHint')">
      <div class="row">
        <input :id v-model="parent" class="input code" spellcheck="false" />
        <UiButton v-if="desktop" @click="chooseParent">{{ t('newWorkspace.choose') }}</UiButton>
      </div>
    </UiField>
    <label class="row"><input v-model="git" type="checkbox" />{{ t('newWorkspace.git') }}</label>
  </UiFormDialog>
</template>
