<script setup lang="ts">
import { readAllLessons } from '@shared/api/all-lessons';
import type { Lesson } from '@shared/domain/lesson';
import type { Project } from '@shared/domain/project';
import { Plus } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import LessonDialog from './LessonDialog.vue';
import LessonRow from './LessonRow.vue';

const SHOWN_AT_FIRST = 5;

const { project } = defineProps<{ project: Project }>();
const connection = useConnection();
const lessons = useFetched((broker) => readAllLessons(broker, project.id));
const showsAll = ref(false);
const edited = shallowRef<{ lesson: Lesson | null } | null>(null);
const doomed = shallowRef<Lesson | null>(null);
const deleting = useAction();

async function remove({ id: lessonId }: Lesson): Promise<void> {
  await deleting.run(() => connection.broker.call('lessons.delete', { projectId: project.id, lessonId }));
  await lessons.reload();
}
</script>

<template>
  <section class="stack" :aria-label="t('lessons.title')">
    <div class="row">
      <div class="stack tight grow">
        <h2>{{ t('lessons.title') }}</h2>
        <p class="muted small">{{ t('lessons.hint') }}</p>
      </div>
      <UiButton :icon="Plus" needs="edit" @click="edited = { lesson: null }">{{ t('lessons.add') }}</UiButton>
    </div>
    <UiError v-if="deleting.error" :error="deleting.error" />
    <UiResource v-slot="{ value: all }" :of="lessons">
      <ul v-if="all.length" class="group">
        <LessonRow
          v-for="lesson in showsAll ? all : all.slice(0, SHOWN_AT_FIRST)"
          :key="lesson.id"
          :lesson
          @edit="edited = { lesson }"
          @delete="doomed = lesson"
        />
      </ul>
      <div v-else class="group"><UiEmpty :title="t('lessons.none')" :hint="t('lessons.noneHint')" /></div>
      <p v-if="!showsAll && all.length > SHOWN_AT_FIRST" class="small">
        <button type="button" class="link" @click="showsAll = true">
          {{ t('lessons.showAll', { count: all.length }) }}
        </button>
      </p>
    </UiResource>
    <LessonDialog
      v-if="edited"
      :project-id="project.id"
      :lesson="edited.lesson"
      @saved="lessons.reload"
      @close="edited = null"
    />
    <UiConfirm
      v-if="doomed"
      :title="t('lessons.delete')"
      :description="t('lessons.deleteHint')"
      :confirm-label="t('lessons.delete')"
      @confirm="remove(doomed)"
      @close="doomed = null"
    >
      <p class="quote verbatim">{{ doomed.advice }}</p>
    </UiConfirm>
  </section>
</template>
