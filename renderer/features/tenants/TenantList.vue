<script setup lang="ts">
import type { Tenant } from '@shared/domain/tenant';
import { Pencil, Plus, Trash2 } from '@lucide/vue';
import { shallowRef } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';
import TenantDialog from './TenantDialog.vue';

defineProps<{ tenants: Tenant[]; isOwner: boolean }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const removal = useAction();
const editing = shallowRef<{ tenant: Tenant | null }>();
const doomed = shallowRef<Tenant>();

async function remove({ name }: Tenant): Promise<void> {
  if (await removal.run(() => broker.call('tenants.remove', { name }))) emit('changed');
}
</script>

<template>
  <section class="stack">
    <div class="row">
      <div class="grow">
        <h2>{{ t('tenants.title') }}</h2>
        <p class="muted small">{{ t('tenants.hint') }}</p>
      </div>
      <UiButton v-if="isOwner" :icon="Plus" @click="editing = { tenant: null }">{{ t('tenants.add') }}</UiButton>
    </div>
    <UiError v-if="removal.error" :error="removal.error" />
    <UiEmpty v-if="tenants.length === 0" :title="t('tenants.none')" :hint="t('tenants.noneHint')" />
    <ul v-else class="group" :aria-label="t('tenants.title')">
      <li v-for="tenant in tenants" :key="tenant.name" class="row">
        <span class="medium truncate fixed name" :title="tenant.name">{{ tenant.name }}</span>
        <div class="grow">
          <p v-for="root in tenant.roots" :key="root" class="code truncate" :title="root">{{ root }}</p>
          <p v-if="tenant.roots.length === 0" class="muted">{{ t('tenants.noRoots') }}</p>
        </div>
        <UiBadge :tone="tenant.unconfined ? 'warning' : 'neutral'">
          {{ tenant.unconfined ? t('tenants.unconfined') : t('tenants.confined') }}
        </UiBadge>
        <template v-if="isOwner">
          <UiButton
            variant="quiet"
            :icon="Pencil"
            :label="t('tenants.edit', { name: tenant.name })"
            @click="editing = { tenant }"
          />
          <UiButton
            variant="quiet"
            :icon="Trash2"
            :label="t('tenants.remove', { name: tenant.name })"
            @click="doomed = tenant"
          />
        </template>
      </li>
    </ul>
    <TenantDialog v-if="editing" :tenant="editing.tenant" @saved="emit('changed')" @close="editing = undefined" />
    <UiConfirm
      v-if="doomed"
      :title="t('tenants.remove', { name: doomed.name })"
      :description="t('tenants.removeHint')"
      :confirm-label="t('tenants.removeConfirm')"
      @confirm="remove(doomed)"
      @close="doomed = undefined"
    />
  </section>
</template>

<style scoped>
li {
  min-height: 40px;
  padding: 5px 6px 5px 12px;
}

.name {
  width: 140px;
}
</style>
