<script setup lang="ts">
import type { Tenant } from '@shared/domain/tenant';
import { ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { linesOf } from '../../ui/lines';
import UiCallout from '../../ui/UiCallout.vue';
import UiField from '../../ui/UiField.vue';
import UiFormDialog from '../../ui/UiFormDialog.vue';
import { useConnection } from '../connection/store';

/** Null adds one. */
const { tenant } = defineProps<{ tenant: Tenant | null }>();
const emit = defineEmits<{ saved: []; close: [] }>();
const { broker } = useConnection();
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
  <UiFormDialog
    :title="tenant ? t('tenants.editTitle', { name: tenant.name }) : t('tenants.add')"
    :description="t('tenants.hint')"
    :width="520"
    :submit-label="t('tenants.save')"
    :action="saving"
    @submit="save"
    @close="emit('close')"
  >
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
  </UiFormDialog>
</template>

<style scoped>
.roots {
  height: auto;
  padding-block: 6px;
  resize: vertical;
}
</style>
