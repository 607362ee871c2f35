<script setup lang="ts">
import type { ChainReport } from '@shared/domain/audit';
import { auditDecisions, auditKinds } from '@shared/domain/audit-terms';
import { RefreshCw, ScrollText, ShieldCheck, X } from '@lucide/vue';
import { computed, reactive, ref } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiPage from '../../ui/UiPage.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useConnection } from '../connection/store';
import AuditRow from './AuditRow.vue';
import ChainCheck from './ChainCheck.vue';
import { type Choices, useRecords } from './records';

const route = useRoute();
const router = useRouter();
const choices = reactive<Choices>({ kind: 'all', decision: 'all', text: '' });
const task = computed(() => (typeof route.query.task === 'string' && route.query.task) || undefined);
const { page, isFiltered, loadingOlder, showOlder } = useRecords(choices, task);

const kinds = computed(() =>
  (['all', ...auditKinds] as const).map((value) => ({ value, label: t(`audit.kinds.${value}`) })),
);
const decisions = computed(() =>
  (['all', ...auditDecisions] as const).map((value) => ({ value, label: t(`audit.decisions.${value}`) })),
);

const { broker } = useConnection();
const report = ref<ChainReport | null>(null);
const verifying = useAction();

async function verify(): Promise<void> {
  report.value = null;
  report.value = await broker.call('audit.verify', {});
}
</script>

<template>
  <UiPage wide :title="t('audit.title')" :description="t('audit.description')">
    <template #actions
      ><UiButton :icon="ShieldCheck" :busy="verifying.busy" @click="verifying.run(verify)">
        {{ t('audit.verify') }}
      </UiButton></template
    >
    <UiError v-if="verifying.error" :error="verifying.error" />
    <ChainCheck v-else-if="report" :report />
    <div class="stack">
      <div class="row wrap">
        <input
          v-model="choices.text"
          class="input search"
          type="search"
          maxlength="1000"
          :aria-label="t('audit.search')"
          :placeholder="t('audit.search')"
        />
        <div><UiSelect v-model="choices.kind" quiet :label="t('audit.kind')" :options="kinds" /></div>
        <div><UiSelect v-model="choices.decision" quiet :label="t('audit.decision')" :options="decisions" /></div>
        <UiButton v-if="task" :icon="X" :title="t('audit.allTasks')" @click="router.replace('/audit')">
          {{ t('audit.onlyTask', { id: task.slice(0, 8) }) }}
        </UiButton>
        <UiButton
          variant="quiet"
          :icon="RefreshCw"
          :label="t('audit.refresh')"
          :busy="page.loading"
          @click="page.reload"
        />
      </div>
      <div class="group">
        <UiResource v-slot="{ value: { records } }" :of="page">
          <ul v-if="records.length > 0" :aria-label="t('audit.title')">
            <!-- A log that was tampered with can hold a record twice. -->
            <AuditRow v-for="(record, index) in records" :key="`${index} ${record.hash}`" :record />
          </ul>
          <UiEmpty v-else-if="isFiltered" :title="t('audit.noMatch')" />
          <UiEmpty v-else :icon="ScrollText" :title="t('audit.empty')" :hint="t('audit.emptyHint')" />
        </UiResource>
      </div>
      <UiError v-if="loadingOlder.error" :error="loadingOlder.error" />
      <div v-if="page.value?.next && !page.error">
        <UiButton :busy="loadingOlder.busy" @click="showOlder">{{ t('audit.older') }}</UiButton>
      </div>
    </div>
  </UiPage>
</template>

<style scoped>
.search {
  flex: 1 1 160px;
  width: auto;
}
</style>
