<script setup lang="ts">
import type { Definition, FoundFile } from '@shared/domain/search';
import { computed, ref, useId, useTemplateRef, watch } from 'vue';
import { t } from '../../locales';
import { isForInputMethod, steerList } from '../../ui/keys';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { type Broker, useFetched } from '../connection/fetched';
import { useTasks } from '../tasks/store';
import PathLabel from './PathLabel.vue';
import { useSettled } from './settled';
import { type QuickKind, useFinder, type Where } from './store';
import SymbolIcon from './SymbolIcon.vue';

const TYPING_PAUSE_MS = 40;
const RESULTS_SHOWN = 50;
/** As compilers write a place: `app.ts:12` or `app.ts:12:5`. */
const lineSuffix = /:(\d{0,9})(:\d*)?$/;

const { where, kind } = defineProps<{ where: Where; kind: QuickKind }>();
const finder = useFinder();
const tasks = useTasks();
const id = useId();
const [field, list] = [useTemplateRef('field'), useTemplateRef('list')];
const typed = ref('');
const selected = ref(0);
const isEntered = ref(false);

const query = computed(() => (kind === 'file' ? typed.value.trim().replace(lineSuffix, '') : typed.value.trim()));
const request = computed(() => `${kind} ${query.value}`);
const otherKind = computed(() => (kind === 'file' ? 'symbol' : 'file'));
const description = computed(() => {
  const task = tasks.find(where.taskId ?? '');
  return task ? t('search.quick.inTask', { title: task.title }) : t('search.quick.inProject');
});

async function find(broker: Broker): Promise<(FoundFile | Definition)[]> {
  const params = { ...where, query: query.value, limit: RESULTS_SHOWN };
  if (kind === 'file') return broker.call('search.files', params);
  return params.query ? broker.call('search.symbols', params) : [];
}

const settled = useSettled(() => request.value, TYPING_PAUSE_MS);
const found = useFetched(async (broker) => ({ request: request.value, items: await find(broker) }), settled);

function open(item: FoundFile | Definition | undefined): void {
  if (!item) return;
  if ('line' in item) void finder.open({ path: item.path, line: item.line, endLine: item.endLine });
  else void finder.open({ path: item.path, line: Number(lineSuffix.exec(typed.value.trim())?.[1]) || undefined });
}

function onKey(event: KeyboardEvent): void {
  // An Escape that only ends a composition must not reach the dialog.
  if (isForInputMethod(event)) return event.stopPropagation();
  steerList(event, {
    at: selected.value,
    length: found.value?.items.length ?? 0,
    select: (index) => (selected.value = index),
    enter: () => (isEntered.value = true),
  });
}

watch(request, () => {
  selected.value = 0;
  isEntered.value = false;
  field.value?.focus();
});
watch([selected, () => found.value], () => list.value?.children[selected.value]?.scrollIntoView({ block: 'nearest' }), {
  flush: 'post',
});
// Enter may come before the answer to what was typed, and must not open a result of the text before.
watch([isEntered, () => found.value], () => {
  if (isEntered.value && found.value?.request === request.value) open(found.value.items[selected.value]);
});
</script>

<template>
  <UiDialog :title="t(`search.quick.${kind}.title`)" :description :width="640" @close="finder.quickKind = null">
    <input
      ref="field"
      v-model="typed"
      class="input fixed"
      role="combobox"
      spellcheck="false"
      autocomplete="off"
      aria-expanded="true"
      :aria-controls="id"
      :aria-activedescendant="`${id}-${selected}`"
      :aria-label="t(`search.quick.${kind}.title`)"
      :placeholder="t(`search.quick.${kind}.example`)"
      @keydown="onKey"
    />
    <div class="stack results">
      <UiResource v-slot="{ value: { items } }" :of="found">
        <ul v-if="items.length" :id ref="list" class="scroll" role="listbox" tabindex="-1">
          <li
            v-for="(item, index) in items"
            :id="`${id}-${index}`"
            :key="index"
            class="row item"
            role="option"
            :aria-selected="index === selected"
            @click="open(item)"
          >
            <template v-if="'line' in item">
              <SymbolIcon :kind="item.kind" />
              <span class="truncate medium name">{{ item.name }}</span>
              <span v-if="item.parent" class="truncate muted small">{{ item.parent }}</span>
              <span class="truncate muted small place" :title="item.path">{{ item.path }}:{{ item.line }}</span>
            </template>
            <PathLabel v-else :path="item.path" :positions="item.positions" />
          </li>
        </ul>
        <UiEmpty v-else-if="!query && kind === 'symbol'" :title="t('search.quick.symbol.idle')" />
        <UiEmpty
          v-else
          :title="t(found.value?.request === request ? `search.quick.${kind}.none` : 'search.searching')"
        />
      </UiResource>
    </div>
    <template #actions>
      <span class="grow muted small">{{ t('search.quick.keys') }}</span>
      <UiButton variant="quiet" @click="finder.quickKind = otherKind">
        {{ t(`search.quick.${otherKind}.title`) }}
      </UiButton>
      <UiButton @click="finder.quickKind = null">{{ t('common.cancel') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.results {
  height: 336px;
  min-height: 0;
}

.item {
  cursor: pointer;
}

.item[aria-selected='true'] {
  background: var(--selected);
}

.name {
  flex: none;
  max-width: 60%;
}

.place {
  margin-left: auto;
}
</style>
