<script setup lang="ts">
import { readContext } from '@shared/api/context-paging';
import { budgetGroups, type ContextItem, MIN_CAP_TOKENS } from '@shared/domain/context';
import type { Task } from '@shared/domain/task';
import { FilePlus, Gauge, ScanText } from '@lucide/vue';
import { computed, ref, shallowRef, watch } from 'vue';
import { t } from '../../locales';
import { modeEdits } from '@shared/domain/vocabulary';
import { formatCount } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import BudgetBar from './BudgetBar.vue';
import ContextRow, { type Choice } from './ContextRow.vue';
import ItemDialog from './ItemDialog.vue';
import SentDialog from './SentDialog.vue';
import { usePulse } from './pulse';
import ValueDialog from './ValueDialog.vue';
import { nameOfThread } from './wording';

const { task } = defineProps<{ task: Task }>();
const connection = useConnection();
/** Until one is picked, the panel follows the task. */
const picked = ref<string>();
const view = useFetched(
  (broker) => readContext(broker, { taskId: task.id, thread: picked.value }),
  picked,
  () => task.status,
);
usePulse(() => task.status, view);
watch(
  () => task.id,
  () => ((picked.value = undefined), view.reload()),
);

const thread = computed({ get: () => view.value?.thread ?? '', set: (name) => (picked.value = name) });
const place = computed(() => ({ taskId: task.id, thread: thread.value }));
const used = computed(() => budgetGroups.reduce((sum, group) => sum + (view.value?.tokens[group] ?? 0), 0));
/** Steering a task takes what running it takes. */
const needs = computed(() => (modeEdits(task.mode) ? 'edit' : 'read'));
const dialog = ref<'add' | 'cap' | 'sent' | null>(null);
const opened = shallowRef<ContextItem | null>(null);
const choosing = useAction();
const underWay = shallowRef<{ id: string; choice: Choice } | null>(null);

function choose(id: string, choice: Choice): Promise<boolean> {
  return choosing.run(async () => {
    underWay.value = { id, choice };
    await connection.broker.call('context.choose', { ...place.value, id, choice });
    await view.reload();
  });
}

async function add(path: string): Promise<void> {
  await connection.broker.call('context.add', { ...place.value, path });
  await view.reload();
}

async function setCap(tokens: string): Promise<void> {
  await connection.broker.call('context.cap', { taskId: task.id, limit: tokens ? Number(tokens) : null });
  await view.reload();
}
</script>

<template>
  <UiResource v-slot="{ value }" :of="view">
    <UiEmpty v-if="!value" :title="t('context.empty')" :hint="t('context.emptyHint')" />
    <div v-else class="fill">
      <header class="stack tight head">
        <div class="row wrap tools">
          <UiSelect
            v-model="thread"
            quiet
            :label="t('context.conversation')"
            :options="value.threads.map((name) => ({ value: name, label: nameOfThread(name) }))"
          />
          <span class="small medium">{{
            t('context.total', { used: formatCount(used), window: formatCount(value.window) })
          }}</span>
          <span class="grow small muted truncate">
            <span v-if="used > value.window" class="toned" data-tone="warning">{{ t('context.over') }}</span>
            <template v-else-if="value.compactions > 0">{{
              t('context.compactions', { count: value.compactions })
            }}</template>
          </span>
        </div>
        <div class="row wrap tools">
          <UiButton variant="quiet" :icon="FilePlus" :needs @click="dialog = 'add'">{{
            t('context.add.open')
          }}</UiButton>
          <UiButton variant="quiet" :icon="Gauge" :needs @click="dialog = 'cap'">
            {{ value.cap ? t('context.cap.set', { tokens: formatCount(value.cap) }) : t('context.cap.open') }}
          </UiButton>
          <UiButton variant="quiet" :icon="ScanText" @click="dialog = 'sent'">{{ t('context.sent.open') }}</UiButton>
        </div>
        <BudgetBar :tokens="value.tokens" :window="value.window" />
        <UiError v-if="choosing.error" :error="choosing.error">
          <UiButton @click="choosing.error = null">{{ t('common.dismiss') }}</UiButton>
        </UiError>
      </header>
      <UiVirtualList
        v-slot="{ item }"
        class="items"
        :items="value.items"
        :row-height="46"
        :key-of="({ id }) => id"
        :label="t('context.items')"
      >
        <ContextRow
          :item
          :busy="choosing.busy && underWay?.id === item.id ? underWay.choice : undefined"
          :needs
          @open="opened = item"
          @choose="choose(item.id, $event)"
        />
      </UiVirtualList>
    </div>
  </UiResource>
  <ItemDialog v-if="opened" :place :item="opened" @close="opened = null" />
  <SentDialog v-if="dialog === 'sent'" :task-id="task.id" @close="dialog = null" />
  <ValueDialog
    v-else-if="dialog === 'add'"
    :title="t('context.add.open')"
    :description="t('context.add.hint')"
    :label="t('context.add.path')"
    :submit="t('context.add.submit')"
    :input="{ required: true }"
    :save="add"
    @close="dialog = null"
  />
  <ValueDialog
    v-else-if="dialog === 'cap'"
    :title="t('context.cap.title')"
    :description="t('context.cap.hint')"
    :label="t('context.cap.tokens')"
    :submit="t('context.cap.submit')"
    :initial="String(view.value?.cap ?? '')"
    :input="{ type: 'number', min: MIN_CAP_TOKENS }"
    :save="setCap"
    @close="dialog = null"
  />
</template>

<style scoped>
.head {
  flex: none;
  padding: 4px 16px 10px;
  border-bottom: 1px solid var(--border);
}

.tools {
  gap: 2px 8px;
  margin-inline: -8px;
}

.items {
  padding: 4px 8px 6px;
  scrollbar-gutter: stable;
}
</style>
