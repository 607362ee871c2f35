<script setup lang="ts">
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import { useModels } from '../models/store';
import EmbeddingModelForm from './EmbeddingModelForm.vue';

const { projectId } = defineProps<{ projectId: string }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const models = useModels();
const enabling = useAction();
const isAdding = ref(false);
// The command line may have changed them, and the address shown must be the one that is used.
void models.overview.reload();

const profiles = computed(() => models.overview.value?.profiles ?? []);
const picked = ref('');
const chosenName = computed({
  get: () => picked.value || (models.overview.value?.routing.assignments.embedding ?? ''),
  set: (name) => (picked.value = name),
});
const chosen = computed(() => profiles.value.find(({ name }) => name === chosenName.value));
const options = computed(() =>
  profiles.value.map(({ name, baseUrl }) => ({ value: name, label: name, hint: baseUrl })),
);

async function chooseAdded(name: string): Promise<void> {
  await models.overview.reload();
  chosenName.value = name;
  isAdding.value = false;
  enabling.error = null;
}

async function turnOn(profile: string): Promise<void> {
  if (await enabling.run(() => broker.call('semantic.enable', { projectId, profile }))) emit('changed');
}
</script>

<template>
  <UiResource v-slot="{ value: overview }" :of="models.overview">
    <p v-if="profiles.length === 0" class="muted">{{ t('semantic.noProfiles') }}</p>
    <div v-else class="stack tight">
      <p class="small medium">{{ t('semantic.choose') }}</p>
      <UiSelect
        v-model="chosenName"
        :label="t('semantic.profile')"
        :options
        @update:model-value="enabling.error = null"
      />
    </div>
    <UiCallout v-if="chosen" tone="warning">
      <p>{{ t('semantic.consent', { baseUrl: chosen.baseUrl, model: chosen.model }) }}</p>
      <p class="muted">{{ t('semantic.safeguards') }}</p>
      <template #actions>
        <UiButton variant="primary" :busy="enabling.busy" needs="configure" @click="turnOn(chosen.name)">
          {{ t('semantic.turnOn') }}
        </UiButton>
      </template>
    </UiCallout>
    <UiError v-if="enabling.error" :error="enabling.error" />
    <UiDisclosure v-model:open="isAdding">
      <template #summary>{{ t('semantic.add') }}</template>
      <EmbeddingModelForm :overview @saved="chooseAdded" />
    </UiDisclosure>
  </UiResource>
</template>
