<script setup lang="ts">
import type { Receipt } from '@shared/domain/audit';
import type { Task } from '@shared/domain/task';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { formatSize } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import ReceiptItems from './ReceiptItems.vue';

const { task } = defineProps<{ task: Task }>();
const emit = defineEmits<{ close: [] }>();
const router = useRouter();
const receipt = useFetched(
  (broker) => broker.call('audit.receipt', { taskId: task.id }),
  () => task.status,
);

function ending({ errorCode, exitCode }: Receipt['ran']['items'][number]): string {
  return errorCode ?? (exitCode === null ? t('receipt.unfinished') : t('receipt.exitCode', { code: exitCode }));
}
</script>

<template>
  <UiDialog :title="t('receipt.title')" :description="t('receipt.description')" :width="640" @close="emit('close')">
    <UiResource v-slot="{ value }" :of="receipt">
      <dl class="facts receipt">
        <template v-for="part in ['read', 'searched', 'wrote', 'applied'] as const" :key="part">
          <template v-if="part === 'read' || part === 'wrote' || value[part].items.length > 0">
            <dt>{{ t(`receipt.${part}`) }}</dt>
            <dd><ReceiptItems :of="value[part]" /></dd>
          </template>
        </template>

        <dt>{{ t('receipt.ran') }}</dt>
        <dd class="stack tight">
          <p v-if="value.ran.items.length === 0" class="muted">{{ t('receipt.nothing') }}</p>
          <p v-for="(run, index) in value.ran.items" :key="index" class="row">
            <code class="chip">{{ run.command }}</code>
            <span class="muted small fixed">{{ ending(run) }}</span>
          </p>
          <p v-if="value.ran.more > 0" class="muted small">{{ t('receipt.more', { count: value.ran.more }) }}</p>
        </dd>

        <dt>{{ t('receipt.sent') }}</dt>
        <dd class="stack">
          <p v-if="value.sent.length === 0" class="muted">{{ t('receipt.nothing') }}</p>
          <div v-for="server in value.sent" :key="server.origin" class="stack tight">
            <p class="row wrap">
              <code>{{ server.origin }}</code>
              <UiBadge :tone="server.local ? 'neutral' : 'warning'">
                {{ t(server.local ? 'receipt.local' : 'receipt.remote') }}
              </UiBadge>
              <span>{{ t('receipt.requests', { count: server.requests, size: formatSize(server.bytes) }) }}</span>
            </p>
            <template v-if="server.files.items.length > 0">
              <p class="muted small">{{ t('receipt.carried') }}</p>
              <ReceiptItems :of="server.files" />
            </template>
            <p v-if="server.commandOutput" class="muted small">{{ t('receipt.commandOutput') }}</p>
          </div>
        </dd>

        <template v-if="value.refused.items.length > 0">
          <dt>{{ t('receipt.refused') }}</dt>
          <dd><ReceiptItems :of="value.refused" /></dd>
        </template>
      </dl>
    </UiResource>
    <template #actions>
      <UiButton variant="quiet" @click="router.push({ path: '/audit', query: { task: task.id } })">
        {{ t('receipt.openLog') }}
      </UiButton>
      <UiButton @click="emit('close')">{{ t('receipt.close') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.receipt {
  row-gap: 12px;
}
</style>
