<script setup lang="ts">
import { AtSign, FileSearch, SlidersHorizontal } from '@lucide/vue';
import { computed, onUnmounted } from 'vue';
import { RouterLink, useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import { ownTask } from '../../ui/own-task';
import UiButton from '../../ui/UiButton.vue';
import { useCommands } from '../commands/registry';
import { useShortcuts } from '../commands/store';
import QuickOpen from '../search/QuickOpen.vue';
import { type QuickKind, useFinder, type Where } from '../search/store';
import { useTasks } from '../tasks/store';
import { paneOf } from '../workbench/panes';
import { useLayout } from './layout';
import { type ProjectScreen, projectScreens } from './screens';

type ProjectPlace = ProjectScreen['name'];

/** Its settings stand apart, at the end. */
const places = projectScreens.flatMap(({ name }) => (name === 'settings' ? [] : name));
const quickKeys = { file: 'Mod+P', symbol: 'Mod+Shift+O' };
const quickIcons = { file: FileSearch, symbol: AtSign };

const { where } = defineProps<{ where: Where }>();
const [route, router] = [useRoute(), useRouter()];
const [finder, layout, shortcuts, tasks] = [useFinder(), useLayout(), useShortcuts(), useTasks()];
onUnmounted(() => (finder.quickKind = null));

/** The task that the page is about, else the last one seen in this project, else its newest. */
const task = computed(
  () =>
    tasks.find(where.taskId ?? layout.lastTasks[where.projectId] ?? '') ??
    tasks.newestFirst.find(({ projectId }) => projectId === where.projectId),
);

function addressOf(place: ProjectPlace): string {
  if (task.value && (place === 'plan' || place === 'changes')) return `/tasks/${task.value.id}?pane=${place}`;
  const { path, takesTask } = projectScreens.find(({ name }) => name === place) ?? {};
  const followsTask = takesTask === 'always' || (takesTask && task.value?.worktree);
  return `/projects/${where.projectId}${path}${followsTask && where.taskId ? `?task=${encodeURIComponent(where.taskId)}` : ''}`;
}

const present = computed(() => {
  if (route.params.taskId) return task.value && paneOf(task.value, route.query.pane) === 'changes' ? 'changes' : 'plan';
  return route.path.startsWith('/access/') ? 'settings' : (route.path.split('/')[3] ?? 'overview');
});

function show(place: ProjectPlace): Promise<unknown> {
  finder.quickKind = null;
  if (place === 'plan' || place === 'changes') layout.hidesPane = false;
  return router.push(addressOf(place));
}

async function beginTask(): Promise<void> {
  await show('overview');
  await ownTask();
  document.querySelector<HTMLElement>('main .composer textarea')?.focus();
}

useCommands(() => {
  const group = t('frame.groups.project');
  return [
    { id: 'tasks.new', group, title: t('tasks.new'), keys: 'Mod+Alt+N', run: beginTask },
    ...(['file', 'symbol'] as QuickKind[]).map((kind) => ({
      id: `search.${kind}`,
      group,
      title: t(`search.quick.${kind}.title`),
      keys: quickKeys[kind],
      run: () => (finder.quickKind = kind),
    })),
    ...projectScreens.map(({ name, keys }) => ({
      id: `project.${name}`,
      group,
      title: t(`frame.places.${name}`),
      keys,
      run: () => show(name),
    })),
    { id: 'search.text', group, title: t('frame.findInFiles'), keys: 'Mod+Shift+F', run: () => show('search') },
    { id: 'terminal.show', group, title: t('frame.showTerminal'), keys: 'Mod+`', run: () => show('terminal') },
  ];
});
</script>

<template>
  <nav class="row tabs" :aria-label="t('frame.projectPlaces')">
    <RouterLink v-for="place in places" :key="place" v-slot="{ href }" :to="addressOf(place)" custom>
      <a
        class="row tab"
        :href
        :title="shortcuts.hint(t(`frame.places.${place}`), `project.${place}`)"
        :aria-current="place === present ? 'page' : undefined"
        @click.exact.prevent="show(place)"
        >{{ t(`frame.places.${place}`) }}</a
      >
    </RouterLink>
    <span class="grow" />
    <UiButton
      v-for="(icon, kind) in quickIcons"
      :key="kind"
      variant="quiet"
      :icon
      :label="shortcuts.hint(t(`search.quick.${kind}.title`), `search.${kind}`)"
      @click="finder.quickKind = kind"
    />
    <RouterLink v-slot="{ href }" :to="addressOf('settings')" custom>
      <a class="row tab" :href :aria-current="present === 'settings' ? 'page' : undefined">
        <SlidersHorizontal />{{ t('frame.places.settings') }}
      </a>
    </RouterLink>
  </nav>
  <QuickOpen v-if="finder.quickKind" :where :kind="finder.quickKind" />
</template>

<style scoped>
.tabs {
  flex: none;
  gap: 0;
  height: var(--strip-height);
  padding-inline: 6px;
  overflow: auto hidden;
  box-shadow: inset 0 -1px var(--border);
  scrollbar-width: none;
}

.tab {
  position: relative;
  flex: none;
  gap: 6px;
  height: 100%;
  padding-inline: 10px;
  color: var(--text-muted);
  font-weight: 500;
  outline-offset: -4px;
}

.tab:is(:hover, [aria-current]) {
  color: var(--text);
}

.tab[aria-current]::after {
  position: absolute;
  inset: auto 10px 0;
  height: 2px;
  border-radius: 1px;
  background: var(--accent-fill);
  content: '';
}
</style>
