<script setup lang="ts">
import { type UserRole, userRoles } from '@shared/domain/vocabulary';
import { computed, reactive, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { copyText } from '../../ui/clipboard';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';

const { tenants } = defineProps<{ tenants: string[] }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const { broker } = useConnection();
const saving = useAction();
const draft = reactive({ tenant: tenants[0] ?? '', user: '', role: 'developer' as UserRole, label: '' });
const secret = ref('');
const copying = ref<'copy' | 'copied' | 'refused'>('copy');
const roles = computed(() =>
  userRoles.map((value) => ({
    value,
    label: t(`storedTokens.roles.${value}`),
    hint: t(`storedTokens.roleHints.${value}`),
  })),
);

async function create(): Promise<void> {
  if (await saving.run(async () => (secret.value = (await broker.call('tokens.create', draft)).secret))) emit('saved');
}
</script>

<template>
  <UiDialog
    v-if="secret"
    :title="t('storedTokens.made')"
    :description="t('storedTokens.madeHint')"
    :width="520"
    @close="emit('close')"
  >
    <p class="block code secret">{{ secret }}</p>

    <template #actions>
      <UiButton @click="copying = copyText(secret) ? 'copied' : 'refused'">{{ t(`copying.${copying}`) }}</UiButton>
      <UiButton variant="primary" @click="emit('close')">{{ t('storedTokens.done') }}</UiButton>
    </template>
  </UiDialog>
  <UiFormDialog
    v-else
    :title="t('storedTokens.create')"
    :description="t('storedTokens.createHint')"
    :submit-label="t('storedTokens.submit')"
    :action="saving"
    @submit="create"
    @close="emit('close')"
  >
    <UiField v-slot="{ id }" :label="t('storedTokens.user')">
      <input :id v-model.trim="draft.user" class="input" maxlength="256" spellcheck="false" required />
    </UiField>
    <UiField v-slot="{ id }" :label="t('storedTokens.tenant')">
      <UiSelect
        :id
        v-model="draft.tenant"
        :label="t('storedTokens.tenant')"
        :options="tenants.map((value) => ({ value, label: value }))"
      />
    </UiField>
    <UiField v-slot="{ id }" :label="t('storedTokens.role')" :hint="t(`storedTokens.roleHints.${draft.role}`)">
      <UiSelect :id v-model="draft.role" :label="t('storedTokens.role')" :options="roles" />
    </UiField>
    <UiField v-slot="{ id }" :label="t('storedTokens.label')">
      <input :id v-model.trim="draft.label" class="input" maxlength="256" />
    </UiField>
  </UiFormDialog>
</template>

<style scoped>
.secret {
  overflow-wrap: anywhere;
  user-select: all;
}
</style>
