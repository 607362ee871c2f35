<script setup lang="ts">
import { filterTasks, sortTasks, standingNames, standings, taskOrders } from '@shared/domain/task-board';
import { taskModes } from '@shared/domain/vocabulary';
import { ListChecks, SearchX } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import { useNow } from '../../ui/now';
import UiLater from '../../ui/UiLater.vue';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import UiTitleBar from '../../ui/UiTitleBar.vue';
import UiVirtualList from '../../ui/UiVirtualList.vue';
import { useCommands } from '../commands/registry';
import { useProjects } from '../projects/store';
import { boardAddress, type BoardQuery } from './board';
import BoardRow from './BoardRow.vue';
import { useTasks } from './store';

const ANY = 'all';
const columns = ['task', 'status', 'step', 'elapsed', 'cost', 'diff', 'checks'] as const;

const [route, router, projects, tasks] = [useRoute(), useRouter(), useProjects(), useTasks()];
const field = useTemplateRef('field');
const list = useTemplateRef('list');

/** Whatever else an address holds counts as no filter. */
const query = computed((): BoardQuery => {
  const { q, status, project, mode, order } = route.query;
  return {
    q: typeof q === 'string' ? q : undefined,
    status: standingNames.find((name) => name === status),
    project: projects.find(String(project))?.id,
    mode: taskModes.find((name) => name === mode),
    order: taskOrders.find((name) => name === order),
  };
});
const text = ref(query.value.q ?? '');
watch(text, (typed) => choose('q', typed));
watch(
  () => query.value.q,
  (q = '') => document.activeElement !== field.value && (text.value = q),
);

function choose(name: keyof BoardQuery, value: string): void {
  const isNone = value === '' || (name !== 'q' && value === ANY);
  void router.replace(boardAddress({ ...query.value, [name]: isNone ? undefined : value }));
}

async function clear(): Promise<void> {
  await router.replace(boardAddress({ order: query.value.order }));
  text.value = '';
}

const found = computed(() =>
  filterTasks(tasks.newestFirst, { text: text.value, projectId: query.value.project, mode: query.value.mode }),
);
const shown = computed(() => {
  const { status, order } = query.value;
  const standing = filterTasks(found.value, { standing: status });
  return order ? sortTasks(standing, order) : standing;
});
const tabs = computed(() => [
  { name: ANY, label: t('taskBoard.standings.all'), count: found.value.length },
  ...standingNames.map((name) => ({
    name,
    label: t(`taskBoard.standings.${name}`),
    count: found.value.filter(standings[name]).length,
  })),
]);
const anyOption = computed(() => ({ value: ANY, label: t('taskBoard.any') }));
const projectOptions = computed(() => [
  anyOption.value,
  ...(projects.list.value ?? []).map(({ id, name, path }) => ({ value: id, label: name, hint: path })),
]);
const modeOptions = computed(() => [
  anyOption.value,
  ...taskModes.map((value) => ({ value, label: t(`modes.${value}.label`) })),
]);
const orderOptions = computed(() => taskOrders.map((value) => ({ value, label: t(`taskBoard.orders.${value}`) })));

const now = useNow();

function toFirstRow(event: KeyboardEvent): void {
  if (event.isComposing) return;
  event.preventDefault();
  list.value?.querySelector('a')?.focus();
}

useCommands(() => {
  const group = t('nav.tasks');
  return [
    { id: 'board.search', group, title: t('taskBoard.search'), keys: 'Mod+F', run: () => field.value?.focus() },
    { id: 'board.clear', group, title: t('taskBoard.clear'), run: clear },
    ...tabs.value.map(({ name, label }) => ({
      id: `board.${name}`,
      group,
      title: t('taskBoard.showStanding', { standing: label }),
      run: () => choose('status', name),
    })),
  ];
});
</script>

<template>
  <div class="fill board">
    <UiTitleBar :title="t('nav.tasks')">
      <input
        ref="field"
        v-model="text"
        type="search"
        class="input"
        spellcheck="false"
        :aria-label="t('taskBoard.search')"
        :placeholder="t('taskBoard.placeholder')"
        @keydown.down="toFirstRow" />
      <template #actions>
        <UiSelect
          quiet
          class="filter"
          :model-value="query.project ?? ANY"
          :label="t('projectList.project')"
          :options="projectOptions"
          @update:model-value="choose('project', $event)"
        />
        <UiSelect
          quiet
          :model-value="query.mode ?? ANY"
          :label="t('tasks.mode')"
          :options="modeOptions"
          @update:model-value="choose('mode', $event)"
        />
        <UiSelect
          quiet
          :model-value="query.order ?? 'newest'"
          :label="t('taskBoard.order')"
          :options="orderOptions"
          @update:model-value="choose('order', $event)"
        /> </template
    ></UiTitleBar>
    <div class="row fixed standings" role="group" :aria-label="t('taskBoard.show')">
      <button
        v-for="{ name, label, count } in tabs"
        :key="name"
        type="button"
        class="row item standing"
        :aria-pressed="name === (query.status ?? ANY)"
        @click="choose('status', name)"
      >
        {{ label }} <span class="muted small">{{ count }}</span>
      </button>
      <span class="grow" />
      <span v-if="tasks.listing.loading && tasks.newestFirst.length" class="row muted small" role="status">
        <UiSpinner />{{ t('taskBoard.loadingOlder') }}
      </span>
    </div>
    <UiResource :of="tasks.listing">
      <UiEmpty
        v-if="tasks.newestFirst.length === 0"
        :icon="ListChecks"
        :title="t('tasks.none')"
        :hint="t('tasks.noneHint')"
      />
      <UiEmpty v-else-if="shown.length === 0" :icon="SearchX" :title="t('taskBoard.noMatch')">
        <UiButton @click="clear">{{ t('taskBoard.clear') }}</UiButton>
      </UiEmpty>
      <div v-else ref="list" class="fill rows">
        <div class="board-columns caption head" aria-hidden="true">
          <span v-for="name in columns" :key="name" :class="name">{{ t(`taskBoard.columns.${name}`) }}</span>
        </div>
        <UiLater>
          <UiVirtualList
            v-slot="{ item }"
            :items="shown"
            :row-height="46"
            :key-of="({ id }) => id"
            :label="t('nav.allTasks')"
          >
            <BoardRow :task="item" :now />
          </UiVirtualList>
        </UiLater>
      </div>
    </UiResource>
  </div>
</template>

<style>
.board-columns {
  display: grid;
  grid-template-columns: minmax(160px, 3fr) 112px minmax(56px, 1.5fr) 62px 66px 104px 64px;
  align-items: center;
  gap: 14px;

  & > :is(.elapsed, .cost, .diff, .checks) {
    justify-self: end;
    font-variant-numeric: tabular-nums;
  }
}
</style>

<style scoped>
:deep(.filter) {
  max-width: 220px;
}

.standings {
  gap: 2px;
  padding: 8px 16px 8px 8px;
}

.standing {
  gap: 6px;
  width: auto;
  color: var(--text-muted);
  font-weight: 500;
}

.standing[aria-pressed='true'] {
  background: var(--selected);
  color: var(--text);
}

.rows > * {
  padding-inline: 8px;
  scrollbar-gutter: stable;
}

.rows > .head {
  flex: none;
  height: 28px;
  padding-inline: 16px;
  overflow: hidden;
  border-bottom: 1px solid var(--border);
  scrollbar-width: thin;
}
</style>
