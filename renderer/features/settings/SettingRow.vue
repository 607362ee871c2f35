<script setup lang="ts">
import { personalSettings, type SettingEntry, type SettingName, settingTable } from '@shared/domain/setting-table';
import type { Settings } from '@shared/domain/settings';
import { RotateCcw } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { may } from '../../ui/abilities';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import { choiceLabel } from './choices';
import EntryList from './EntryList.vue';
import SettingFrame from './SettingFrame.vue';
import { useSettings } from './store';

const { name, values } = defineProps<{ name: SettingName; values: Settings }>();
const settings = useSettings();
const { broker } = useConnection();
const resetting = useAction();

const entry = computed((): SettingEntry => settingTable[name]);
const label = computed(() => t(`settings.entries.${name}.label`));
const hint = computed(() => {
  const usual = t(`settings.entries.${name}.hint`);
  return settings.staysInBrowser(name) ? t('settings.inBrowser', { hint: usual }) : usual;
});
const needs = computed(() => (personalSettings.includes(name) ? undefined : 'configure'));
const isSwitch = computed(() => entry.value.kind === 'choice' && entry.value.choices.join() === 'off,on');

const store = (value: string | number | string[]): Promise<void> => settings.update({ [name]: value });

async function storeList(change: (entries: string[]) => string[]): Promise<void> {
  await store(change((await broker.call('settings.get', {}))[name] as string[]));
}

function saveIfValid(event: Event, save: (value: number) => unknown): void {
  const input = event.target as HTMLInputElement;
  if (input.reportValidity()) save(input.valueAsNumber);
}
</script>

<template>
  <EntryList v-if="entry.kind === 'patterns'" :label :hint :entries="values[name] as string[]" :store="storeList" />
  <SettingFrame v-else :label :hint :store>
    <template #before>
      <UiButton
        v-if="values[name] !== entry.initial && !isSwitch"
        variant="quiet"
        :needs
        :icon="RotateCcw"
        :label="t('settings.reset', { value: choiceLabel(name, String(entry.initial)) || t('settings.empty') })"
        :title="translate(resetting.error?.message) || undefined"
        @click="resetting.run(() => store(entry.initial))"
      />
    </template>
    <template #default="{ id, save }">
      <input
        v-if="isSwitch"
        :id
        class="switch"
        type="checkbox"
        role="switch"
        :checked="values[name] === 'on'"
        :disabled="!may(needs)"
        @click.prevent="save(values[name] === 'on' ? 'off' : 'on')"
      />
      <UiSelect
        v-else-if="entry.kind === 'choice'"
        :id
        :label
        :options="entry.choices.map((value) => ({ value, label: choiceLabel(name, value) }))"
        :model-value="String(values[name])"
        :disabled="!may(needs)"
        @update:model-value="save"
      />
      <input
        v-else-if="entry.kind === 'number'"
        :id
        class="input"
        type="number"
        required
        :min="entry.min"
        :max="entry.max"
        :step="entry.isWhole ? 1 : entry.min"
        :value="values[name]"
        :disabled="!may(needs)"
        @change="saveIfValid($event, save)"
      />
      <input
        v-else
        :id
        class="input"
        spellcheck="false"
        :placeholder="t('settings.usual')"
        :value="values[name]"
        :disabled="!may(needs)"
        @change="save(($event.target as HTMLInputElement).value.trim())"
      />
    </template>
  </SettingFrame>
</template>

<style scoped>
.switch {
  --track: light-dark(#8b8e9a, #686b78);
  width: 32px;
  height: 18px;
  margin: 0;
  border-radius: 9px;
  background: radial-gradient(circle, var(--on-fill) 6.5px, transparent 7.5px) 0 / 18px no-repeat var(--track);
  cursor: pointer;
  transition: background 120ms;
  appearance: none;
}

.switch:checked {
  background-color: var(--accent-fill);
  background-position: 100%;
}

@media (forced-colors: active) {
  .switch {
    appearance: auto;
  }
}
</style>
