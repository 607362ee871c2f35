<script setup lang="ts">
import type { Tenant } from '@shared/domain/tenant';
import { ref, useId } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { linesOf } from '../../ui/lines';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiError from '../../ui/UiError.vue';
import UiField from '../../ui/UiField.vue';
import { useConnection } from '../connection/store';

/** Null adds one. */
const { tenant } = defineProps<{ tenant: Tenant | null }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const { broker } = useConnection();
const formId = useId();
const saving = useAction();
const name = ref(tenant?.name ?? '');
const rootLines = ref(tenant?.roots.join('\n') ?? '');
const unconfined = ref(tenant?.unconfined ?? false);

function send(): Promise<Tenant> {
  const roots = linesOf(rootLines.value);
  if (!tenant) return broker.call('tenants.add', { name: name.value, roots, unconfined: unconfined.value });
  return broker.call('tenants.update', {
    name: tenant.name,
    addRoots: roots.filter((root) => !tenant.roots.includes(root)),
    removeRoots: tenant.roots.filter((root) => !roots.includes(root)),
    ...(unconfined.value !== tenant.unconfined && { unconfined: unconfined.value }),
  });
}

async function save(): Promise<void> {
  if (!(await saving.run(send))) return;
  emit('saved');
  emit('close');
}
</script>

<template>
  <UiDialog
    :title="tenant ? t('tenants.editTitle', { name: tenant.name }) : t('tenants.add')"
    :description="t('tenants.hint')"
    :width="520"
    @close="emit('close')"
  >
    <form :id="formId" class="stack" @submit.prevent="save">
      <UiField v-if="!tenant" v-slot="{ id }" :label="t('tenants.name')" :hint="t('tenants.nameHint')">
        <input :id v-model.trim="name" class="input" pattern="[\w\-][\w.\-]{0,63}" spellcheck="false" required />
      </UiField>
      <UiField v-slot="{ id }" :label="t('tenants.roots')" :hint="t('tenants.rootsHint')">
        <textarea :id v-model="rootLines" class="input code roots" rows="3" spellcheck="false" />
      </UiField>
      <div class="stack tight">
        <label class="row"><input v-model="unconfined" type="checkbox" />{{ t('tenants.grant') }}</label>
        <p class="muted small">{{ t('tenants.grantHint') }}</p>
      </div>
      <UiCallout v-if="unconfined" tone="warning">{{ t('tenants.grantWarning') }}</UiCallout>
    </form>
    <UiError v-if="saving.error" :error="saving.error" />
    <template #actions>
      <UiButton @click="emit('close')">{{ t('common.cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :form="formId" :busy="saving.busy">{{ t('tenants.save') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.roots {
  height: auto;
  padding-block: 6px;
  resize: vertical;
}
</style>
