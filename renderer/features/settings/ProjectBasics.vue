<script setup lang="ts">
import { type ProjectSettings, projectSettingTable } from '@shared/domain/project-setting-table';
import { approvalModes } from '@shared/domain/vocabulary';
import { computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiSelect from '../../ui/UiSelect.vue';
import { useModels } from '../models/store';
import { chatProfiles } from './profiles';
import SettingFrame from './SettingFrame.vue';
import { useSettings } from './store';

const { values, update } = defineProps<{
  values: ProjectSettings;
  update: (changes: Partial<ProjectSettings>) => Promise<void>;
}>();
const [models, settings] = [useModels(), useSettings()];

/** A select cannot hold an empty value. No profile's name is a space, and the broker trims it to none. */
const USUAL_MODEL = ' ';

const options = computed(() => {
  const profiles = chatProfiles(models.overview.value);
  const isGone = models.overview.value && values.model && !profiles.some(({ value }) => value === values.model);
  const usual = t(`approvals.${settings.saved.value?.defaultApproval ?? 'balanced'}.label`);
  return {
    model: [
      { value: USUAL_MODEL, label: t('projectSettings.usualModel') },
      ...profiles,
      ...(isGone ? [{ value: values.model, label: t('projectSettings.removedModel', { name: values.model }) }] : []),
    ],
    approval: [
      { value: 'default', label: t('projectSettings.usualApproval', { mode: usual }) },
      ...approvalModes.map((value) => ({
        value,
        label: t(`approvals.${value}.label`),
        hint: t(`approvals.${value}.hint`),
      })),
    ],
  };
});
</script>

<template>
  <div class="group">
    <SettingFrame
      v-for="name in ['name', 'description', 'model', 'approval'] as const"
      :key="name"
      v-slot="{ id, save }"
      wide
      :label="t(`projectSettings.names.${name}`)"
      :hint="t(`projectSettings.hints.${name}`)"
      :store="(value: string) => update({ [name]: value })"
    >
      <input
        v-if="name === 'name' || name === 'description'"
        :id
        class="input"
        :maxlength="projectSettingTable[name].maxLength"
        :value="values[name]"
        :disabled="!may('configure')"
        @change="save(($event.target as HTMLInputElement).value)"
      />
      <UiSelect
        v-else
        :id
        :label="t(`projectSettings.names.${name}`)"
        :options="options[name]"
        :model-value="values[name] || USUAL_MODEL"
        :disabled="!may('configure')"
        @update:model-value="save"
      />
    </SettingFrame>
  </div>
</template>
