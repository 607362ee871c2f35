<script setup lang="ts">
import { FileCheck, FileX } from '@lucide/vue';
import { computed, ref, watchEffect } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiChoice from '../../ui/UiChoice.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiTabs from '../../ui/UiTabs.vue';
import TextChange from '../history/TextChange.vue';
import { useMonaco } from '../history/texts';
import { type Draft, markerLine, stateOf, type Versions } from './drafts';
import TextEditor from './TextEditor.vue';

const { file, draft = undefined, canLeaveOut } = defineProps<{ file: Versions; draft?: Draft; canLeaveOut: boolean }>();
const emit = defineEmits<{ decide: [draft: Draft] }>();
const loaded = useMonaco();
const shown = ref<'current' | 'proposed' | 'base'>('current');
const tabs = computed(() =>
  (['current', 'proposed', 'base'] as const).map((value) => ({ value, label: t(`conflicts.versions.${value}`) })),
);

const text = computed(() => draft?.typed?.text ?? file.merged);
const choice = computed(() => draft?.choice ?? 'merge');
const isOutdated = computed(() => stateOf(draft, file.basis) === 'outdated');
const choices = computed(() =>
  (['merge', 'task', 'leave'] as const)
    .filter((value) => (value === 'merge' ? text.value !== null : value === 'task' || canLeaveOut))
    .map((value) => ({
      value,
      label: t(`conflicts.choices.${value}.label`),
      hint: t(`conflicts.choices.${value}.hint`),
    })),
);

function choose(chosen: Draft['choice']): void {
  emit('decide', { path: file.path, choice: chosen, basis: file.basis, typed: draft?.typed });
}

/** Typed text stays bound to the versions that it was begun from, until the user says that it still holds. */
function type(typed: string, basis = draft?.typed?.basis ?? file.basis): void {
  emit('decide', { path: file.path, choice: 'merge', basis: file.basis, typed: { text: typed, basis } });
}

// The user may have settled the conflict in their own editor, which leaves nothing to type here.
watchEffect(() => {
  if (choice.value === 'merge' && !draft?.typed && file.merged !== null && !markerLine.test(file.merged))
    type(file.merged);
});
</script>

<template>
  <UiChoice
    :model-value="choice"
    inline
    :label="t('conflicts.choice', { path: file.path })"
    :options="choices"
    @update:model-value="choose"
  />
  <UiCallout v-if="isOutdated" tone="warning" role="alert">
    <div class="row">
      <p class="grow">{{ t(choice === 'merge' ? 'conflicts.outdatedText' : 'conflicts.outdatedChoice') }}</p>
      <UiButton v-if="choice === 'task'" @click="choose('task')">{{ t('conflicts.keepChoice') }}</UiButton>
      <template v-else-if="text !== null">
        <UiButton
          v-if="file.merged !== null"
          :title="t('conflicts.startAgainHint')"
          @click="type(file.merged, file.basis)"
        >
          {{ t('conflicts.startAgain') }}
        </UiButton>
        <UiButton @click="type(text, file.basis)">{{ t('conflicts.keepText') }}</UiButton>
      </template>
    </div>
  </UiCallout>

  <div class="panes">
    <section class="group fill" :aria-label="t('conflicts.versions.label')">
      <UiTabs v-model="shown" :label="t('conflicts.versions.label')" :tabs>
        <UiEmpty v-if="!file.notShown && file[shown] === null" :icon="FileX" :title="t('conflicts.absent')" />
        <UiResource v-else-if="shown === 'base' && file.base !== null" v-slot="{ value: monaco }" :of="loaded">
          <TextEditor :monaco :path="file.path" :text="file.base" :label="t('conflicts.versions.base')" />
        </UiResource>
        <TextChange v-else :path="file.path" :before="file.base" :after="file[shown]" :not-shown="file.notShown" />
      </UiTabs>
    </section>

    <section class="group fill" :aria-label="t('conflicts.result')">
      <div class="fill">
        <header class="row bar">
          <h3 class="medium fixed">{{ t('conflicts.result') }}</h3>
          <span class="grow" />
          <span
            v-if="choice === 'merge' && markerLine.test(text ?? '')"
            class="toned small truncate"
            data-tone="warning"
            role="status"
          >
            {{ t('conflicts.markersRemain') }}
          </span>
        </header>
        <UiEmpty v-if="choice === 'leave'" :icon="FileCheck" :title="t('conflicts.untouched')" />
        <TextChange
          v-else-if="choice === 'task'"
          :path="file.path"
          :before="file.current"
          :after="file.proposed"
          :not-shown="file.notShown"
        />
        <UiEmpty v-else-if="text === null" :title="t('conflicts.cannotMerge')" />
        <UiResource v-else v-slot="{ value: monaco }" :of="loaded">
          <TextEditor :monaco :path="file.path" :text :label="t('conflicts.result')" editable @edit="type" />
        </UiResource>
      </div>
    </section>
  </div>
</template>

<style scoped>
.panes {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / 1fr 1fr;
  gap: 8px;
  min-height: 160px;
}

.group {
  background: var(--surface);
}

header.bar {
  height: var(--strip-height);
}
</style>
