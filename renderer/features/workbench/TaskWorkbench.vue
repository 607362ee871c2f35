<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { computed, watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import UiLater from '../../ui/UiLater.vue';
import UiBoundary from '../../ui/UiBoundary.vue';
import UiSplit from '../../ui/UiSplit.vue';
import ChangeActions from '../changes/ChangeActions.vue';
import ChangeColumn from '../changes/ChangeColumn.vue';
import { useChangeView } from '../changes/store';
import { useCommands } from '../commands/registry';
import { provideCodeLinks } from '../conversation/code-links';
import ConversationView from '../conversation/ConversationView.vue';
import { useTimeline } from '../conversation/timeline';
import GroupBanner from '../groups/GroupBanner.vue';
import GroupPage from '../groups/GroupPage.vue';
import { provideOutcome } from '../history/outcome';
import BottomPanel from '../panel/BottomPanel.vue';
import { useLayout } from '../shell/layout';
import PaneRail from './PaneRail.vue';
import { type Pane, paneOf, panes } from './panes';
import { risksOf } from './risks';
import SidePane from './SidePane.vue';
import TaskHeader from './TaskHeader.vue';

const { task } = defineProps<{ task: Task }>();
const [route, router, layout, view] = [useRoute(), useRouter(), useLayout(), useChangeView()];
const timeline = useTimeline(task.id);
provideOutcome(() => task);
provideCodeLinks(task);
view.reset();
layout.lastTasks[task.projectId] = task.id;

const pane = computed(() => (layout.hidesPane ? null : paneOf(task, route.query.pane)));
const leadsGroup = computed(() => task.group?.number === null);
const hasRisks = computed(() => risksOf(task).some(({ severity }) => severity === 'high' || severity === 'critical'));

function show(chosen: Pane): void {
  layout.hidesPane = false;
  void router.replace({ query: { ...route.query, pane: chosen } });
}

// A finding or a check in the conversation points into the change, and `/context` at the context.
watch([() => view.requests, () => view.tab], () => pane.value !== 'changes' && show('changes'));
watch(
  () => route.query.pane,
  (asked) => asked && (layout.hidesPane = false),
);

useCommands(() => {
  const group = t('frame.groups.task');
  return [
    ...panes.map((name) => ({ id: `pane.${name}`, group, title: t(`pane.show.${name}`), run: () => show(name) })),
    {
      id: 'pane.toggle',
      group,
      title: t('pane.toggle'),
      keys: 'Mod+Alt+B',
      run: () => (layout.hidesPane = !layout.hidesPane),
    },
  ];
});
</script>

<template>
  <UiBoundary><TaskHeader :task /></UiBoundary>
  <UiBoundary v-if="task.group"><GroupBanner :task /></UiBoundary>
  <UiSplit name="panel" stacked :initial="68" :min="15" :max="85" :collapsed="!layout.panel.open">
    <template #first>
      <div class="columns">
        <UiSplit name="change" :initial="48" :min="30" :max="75" :hidden-pane="pane ? undefined : 'second'">
          <template #first>
            <UiBoundary
              ><UiLater><ConversationView :task :timeline /></UiLater
            ></UiBoundary>
            <UiBoundary v-if="(pane !== 'changes' || layout.isCramped) && !leadsGroup"
              ><ChangeActions :task
            /></UiBoundary>
          </template>
          <template #second>
            <UiBoundary v-if="pane" :key="pane">
              <UiLater>
                <SidePane v-if="pane !== 'changes'" :task :pane />
                <div v-else-if="task.group && leadsGroup" class="fill"><GroupPage :group-id="task.group.id" /></div>
                <ChangeColumn v-else :task :runs="timeline.runs.value" />
              </UiLater>
            </UiBoundary>
          </template>
        </UiSplit>
        <PaneRail :shown="pane" :has-risks @choose="$event === pane ? (layout.hidesPane = true) : show($event)" />
      </div>
    </template>
    <template #second
      ><UiLater><BottomPanel :project-id="task.projectId" :of="{ task, timeline }" /></UiLater
    ></template>
  </UiSplit>
</template>

<style scoped>
.columns {
  display: flex;
  flex: 1;
  min-height: 0;
}
</style>
