<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../locales';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import PolicySummary from './PolicySummary.vue';
import SettingRow from './SettingRow.vue';
import { useSettings } from './store';
import WorktreeList from './WorktreeList.vue';

/** The bounds of the `Settings` schema, which the window cannot load. The broker enforces them too. */
const limits = [
  { name: 'maxRounds', min: 1, max: 10_000 },
  { name: 'maxRepairs', min: 0, max: 20 },
  { name: 'maxRepeatedCalls', min: 2, max: 1000 },
  { name: 'maxToolCalls', min: 1, max: 1_000_000 },
  { name: 'maxMinutes', min: 1, max: 100_000 },
  { name: 'maxTokens', min: 1, max: 10_000_000_000 },
  { name: 'maxCostUsd', min: 0.01, max: 100_000 },
  { name: 'maxFilesCreated', min: 1, max: 1_000_000 },
  { name: 'maxFilesChanged', min: 1, max: 1_000_000 },
  { name: 'maxLinesChanged', min: 1, max: 100_000_000 },
  { name: 'maxReadKb', min: 1, max: 4096 },
  { name: 'maxResultKb', min: 1, max: 4096 },
  { name: 'maxRunningTasks', min: 1, max: 32 },
  { name: 'commandTimeoutSeconds', min: 1, max: 86_400 },
] as const;
const MAX_WORKTREE_CAP_MB = 100_000_000;

const settings = useSettings();
const themes = computed(() =>
  (['system', 'light', 'dark'] as const).map((value) => ({ value, label: t(`settings.themes.${value}`) })),
);
const switches = computed(() => (['off', 'on'] as const).map((value) => ({ value, label: t(`settings.${value}`) })));
// Each language is named in itself, so that whoever reads only that one can find it.
const languages = computed(() => [
  { value: 'system', label: t('settings.themes.system') },
  { value: 'en', label: 'English' },
  { value: 'zh-CN', label: '简体中文' },
]);

function saveIfValid(event: Event, save: (value: number) => unknown): void {
  const input = event.target as HTMLInputElement;
  if (input.reportValidity()) save(input.valueAsNumber);
}
</script>

<template>
  <UiPage :title="t('nav.settings')" :description="t('settings.description')">
    <UiResource v-slot="{ value }" :of="settings.saved">
      <section class="stack">
        <h2>{{ t('settings.appearance') }}</h2>
        <div class="group">
          <SettingRow v-slot="{ id, save }" name="theme">
            <UiSelect
              :id
              :label="t('settings.theme.label')"
              :options="themes"
              :model-value="value.theme"
              @update:model-value="save"
            />
          </SettingRow>
          <SettingRow v-slot="{ id, save }" name="language">
            <UiSelect
              :id
              :label="t('settings.language.label')"
              :options="languages"
              :model-value="value.language"
              @update:model-value="save"
            />
          </SettingRow>
        </div>
      </section>
      <section class="stack">
        <h2>{{ t('policy.title') }}</h2>
        <div class="group">
          <SettingRow v-slot="{ id, save }" name="offline">
            <UiSelect
              :id
              :label="t('settings.offline.label')"
              :options="switches"
              :model-value="value.offline"
              @update:model-value="save"
            />
          </SettingRow>
        </div>
        <PolicySummary />
      </section>
      <section class="stack">
        <h2>{{ t('settings.limits') }}</h2>
        <div class="group">
          <SettingRow v-for="{ name, min, max } in limits" :key="name" v-slot="{ id, save }" :name>
            <input
              :id
              class="input"
              type="number"
              required
              :min
              :max
              :step="Math.min(min, 1) || 1"
              :value="value[name]"
              @change="saveIfValid($event, save)"
            />
          </SettingRow>
        </div>
      </section>
      <section class="stack">
        <h2>{{ t('settings.search') }}</h2>
        <div class="group">
          <SettingRow v-slot="{ id, save }" name="ripgrepPath">
            <input
              :id
              class="input"
              spellcheck="false"
              :placeholder="t('settings.bundled')"
              :value="value.ripgrepPath"
              @change="save(($event.target as HTMLInputElement).value.trim())"
            />
          </SettingRow>
        </div>
      </section>
      <section class="stack">
        <h2>{{ t('worktrees.title') }}</h2>
        <div class="group">
          <SettingRow v-slot="{ id, save }" name="worktreeCapMb">
            <input
              :id
              class="input"
              type="number"
              required
              min="0"
              :max="MAX_WORKTREE_CAP_MB"
              :value="value.worktreeCapMb"
              @change="saveIfValid($event, save)"
            />
          </SettingRow>
        </div>
        <WorktreeList />
      </section>
    </UiResource>
  </UiPage>
</template>
