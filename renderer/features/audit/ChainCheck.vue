<script setup lang="ts">
import type { ChainReport } from '@shared/domain/audit';
import { ShieldCheck } from '@lucide/vue';
import { ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';

const { broker } = useConnection();
const report = ref<ChainReport | null>(null);
const verifying = useAction();

async function verify(): Promise<void> {
  report.value = null;
  report.value = await broker.call('audit.verify', {});
}
</script>

<template>
  <div class="stack">
    <div>
      <UiButton :icon="ShieldCheck" :busy="verifying.busy" @click="verifying.run(verify)">
        {{ t('audit.verify') }}
      </UiButton>
    </div>
    <UiError v-if="verifying.error" :error="verifying.error" />
    <UiCallout v-else-if="report?.problem" tone="danger" role="alert">
      <strong>{{ t('audit.broken', { seq: report.records + 1 }) }}</strong>
      <p>{{ t(`audit.problems.${report.problem}`) }}</p>
      <p class="muted">{{ t('audit.brokenHint') }}</p>
    </UiCallout>
    <UiCallout v-else-if="report" tone="success" role="status">
      <strong>{{ t('audit.intact', { count: report.records }) }}</strong>
      <template v-if="report.records > 0">
        <p class="muted">{{ t('audit.head') }}</p>
        <code class="verbatim">{{ report.hash }}</code>
      </template>
    </UiCallout>
  </div>
</template>
