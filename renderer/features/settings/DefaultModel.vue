<script setup lang="ts">
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useModels } from '../models/store';
import { chatProfiles } from './profiles';
import SettingFrame from './SettingFrame.vue';

const models = useModels();
const store = (name: string): Promise<void> => models.change('models.use', { name });
</script>

<template>
  <UiResource v-slot="{ value }" :of="models.overview">
    <div class="group">
      <UiEmpty v-if="value.profiles.length === 0" :title="t('settings.model.none')" />
      <SettingFrame
        v-else
        v-slot="{ id, save }"
        :label="t('settings.model.label')"
        :hint="t('settings.model.hint')"
        :store
      >
        <UiSelect
          :id
          :label="t('settings.model.label')"
          :options="chatProfiles(value)"
          :model-value="value.defaultProfile ?? ''"
          :disabled="!may('configure')"
          @update:model-value="save"
        />
      </SettingFrame>
    </div>
    <p class="row wrap muted small">
      <span v-if="value.active?.source === 'environment'">
        {{ t('settings.model.environment', { name: value.active.name }) }}
      </span>
      <RouterLink class="link medium" to="/models">{{ t('settings.model.manage') }}</RouterLink>
    </p>
  </UiResource>
</template>
