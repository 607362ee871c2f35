<script setup lang="ts">
import type { SearchDraft } from '@shared/api/web';
import type { WebStatus } from '@shared/domain/web';
import { BRAVE_URL, type SearchProvider, searchProviderNames, searchProviders } from '@shared/domain/web-terms';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiChoice from '../../ui/UiChoice.vue';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';

const keySources = ['none', 'keychain', 'environment'] as const;

const { saved } = defineProps<{ saved: WebStatus['search'] }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const { broker } = useConnection();
const saving = useAction();
const provider = ref<SearchProvider>(saved?.provider ?? 'searxng');
const url = ref(saved?.url ?? '');
const keySource = ref<(typeof keySources)[number]>(saved?.keySource ?? 'none');
const apiKey = ref('');
const keyVariable = ref(saved?.keyVariable ?? '');

const providers = computed(() =>
  searchProviders.map((value) => ({
    value,
    label: searchProviderNames[value],
    hint: t(`web.search.providers.${value}`),
  })),
);
const sources = computed(() =>
  keySources
    .filter((value) => value !== 'none' || provider.value !== 'brave')
    .map((value) => ({ value, label: t(`web.search.keySources.${value}`) })),
);
const keepsKey = computed(
  () =>
    saved?.keySource === 'keychain' &&
    saved.provider === provider.value &&
    URL.parse(url.value)?.origin === new URL(saved.url).origin,
);

// What was typed for one service must not be sent to the other.
watch(provider, (chosen) => {
  const former = saved?.provider === chosen ? saved : null;
  url.value = former?.url ?? (chosen === 'brave' ? BRAVE_URL : '');
  keySource.value = former?.keySource ?? (chosen === 'brave' ? 'keychain' : 'none');
  keyVariable.value = former?.keyVariable ?? '';
  apiKey.value = '';
});

async function save(): Promise<void> {
  const keys: Record<typeof keySource.value, Partial<SearchDraft>> = {
    none: { apiKey: null },
    keychain: { apiKey: apiKey.value.trim() || undefined },
    environment: { keyVariable: keyVariable.value },
  };
  const search = { provider: provider.value, url: url.value, ...keys[keySource.value] };
  if (!(await saving.run(() => broker.call('web.setup', { search })))) return;
  emit('saved');
  emit('close');
}
</script>

<template>
  <UiFormDialog
    :title="t('web.search.title')"
    :description="t('web.search.dialogHint')"
    :width="540"
    :submit-label="t('web.search.save')"
    :action="saving"
    @submit="save"
    @close="emit('close')"
  >
    <UiChoice v-model="provider" inline :label="t('web.search.provider')" :options="providers" />
    <UiField v-slot="{ id }" :label="t('web.search.address')">
      <input :id v-model="url" class="input code" required spellcheck="false" placeholder="http://localhost:8888" />
    </UiField>
    <UiField v-slot="{ id }" :label="t('web.search.keySource')">
      <UiSelect :id v-model="keySource" :label="t('web.search.keySource')" :options="sources" />
    </UiField>
    <UiField v-if="keySource === 'keychain'" v-slot="{ id }" :label="t('web.search.key')">
      <input
        :id
        v-model="apiKey"
        class="input"
        type="password"
        autocomplete="off"
        :required="!keepsKey"
        :placeholder="keepsKey ? t('web.search.keyKept') : undefined"
      />
    </UiField>
    <UiField v-else-if="keySource === 'environment'" v-slot="{ id }" :label="t('web.search.variable')">
      <input :id v-model="keyVariable" class="input code" required spellcheck="false" placeholder="SEARCH_API_KEY" />
    </UiField>
  </UiFormDialog>
</template>
