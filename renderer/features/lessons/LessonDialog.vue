<script setup lang="ts">
import { type Lesson, MAX_ADVICE_LENGTH, MAX_SITUATION_LENGTH } from '@shared/domain/lesson';
import { ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useConnection } from '../connection/store';

/** Without a lesson, it adds one. */
const { projectId, lesson } = defineProps<{ projectId: string; lesson: Lesson | null }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const connection = useConnection();
const saving = useAction();
const [situation, advice] = [ref(lesson?.situation ?? ''), ref(lesson?.advice ?? '')];

async function save(): Promise<void> {
  const params = { projectId, situation: situation.value, advice: advice.value };
  const isSaved = await saving.run(() =>
    lesson
      ? connection.broker.call('lessons.edit', { ...params, lessonId: lesson.id })
      : connection.broker.call('lessons.add', params),
  );
  if (!isSaved) return;
  emit('saved');
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="t(lesson ? 'lessons.edit' : 'lessons.add')"
    :description="t('lessons.hint')"
    :width="560"
    @close="emit('close')"
  >
    <UiField v-slot="{ id }" :label="t('lessons.when')" :hint="lesson?.command ? undefined : t('lessons.whenHint')">
      <textarea :id v-model="situation" class="input" :maxlength="MAX_SITUATION_LENGTH" />
    </UiField>
    <UiField v-slot="{ id }" :label="t('lessons.advice')">
      <textarea :id v-model="advice" class="input" :maxlength="MAX_ADVICE_LENGTH" />
    </UiField>
    <UiError v-if="saving.error" :error="saving.error" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton variant="primary" :busy="saving.busy" :disabled="!situation.trim() || !advice.trim()" @click="save">
        {{ t('lessons.save') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
textarea {
  min-height: 64px;
  max-height: 220px;
  resize: none;
  field-sizing: content;
}
</style>
