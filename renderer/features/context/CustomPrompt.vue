<script setup lang="ts">
import { MAX_CUSTOM_PROMPT_LENGTH } from '@shared/domain/context';
import type { Project } from '@shared/domain/project';
import { ref, useId, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

const { project } = defineProps<{ project: Project }>();
const connection = useConnection();
const saved = useFetched(async (broker) => (await broker.call('context.prompt', { projectId: project.id })).text);
const saving = useAction();
const typed = ref('');
const id = useId();
watch(
  () => saved.value,
  (text) => (typed.value = text ?? ''),
);

async function save(): Promise<void> {
  await connection.broker.call('context.setPrompt', { projectId: project.id, text: typed.value });
  await saved.reload();
}
</script>

<template>
  <UiResource v-slot="{ value }" :of="saved">
    <form class="stack" @submit.prevent="saving.run(save)">
      <div>
        <label :for="id" class="medium">{{ t('context.prompt.label') }}</label>
        <p class="muted small">{{ t('context.prompt.hint') }}</p>
      </div>
      <div class="row field">
        <textarea
          :id
          v-model="typed"
          class="input grow"
          :maxlength="MAX_CUSTOM_PROMPT_LENGTH"
          @input="saving.error = null"
        />
        <UiButton type="submit" :busy="saving.busy" :disabled="typed.trim() === value" needs="configure">{{
          t('context.prompt.save')
        }}</UiButton>
      </div>
      <UiError v-if="saving.error" :error="saving.error" />
    </form>
  </UiResource>
</template>

<style scoped>
form {
  gap: 8px;
  padding: 11px 14px;
}

.field {
  align-items: end;
}

textarea {
  min-height: 68px;
  max-height: 260px;
  resize: none;
  field-sizing: content;
}
</style>
