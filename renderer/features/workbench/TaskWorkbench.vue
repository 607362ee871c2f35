<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { useStored } from '../../ui/stored';
import UiSplit from '../../ui/UiSplit.vue';
import ChangeActions from '../changes/ChangeActions.vue';
import ChangeColumn from '../changes/ChangeColumn.vue';
import { useChangeView } from '../changes/store';
import ConversationView from '../conversation/ConversationView.vue';
import { useTimeline } from '../conversation/timeline';
import GroupBanner from '../groups/GroupBanner.vue';
import GroupPage from '../groups/GroupPage.vue';
import { provideOutcome } from '../history/outcome';
import BottomPanel, { type PanelTab } from '../panel/BottomPanel.vue';
import TaskHeader from './TaskHeader.vue';

const { task } = defineProps<{ task: Task }>();
const timeline = useTimeline(task.id);
const panel = useStored('panel', { open: false, tab: 'output' as PanelTab });
provideOutcome(() => task);
useChangeView().reset();
</script>

<template>
  <TaskHeader :task />
  <GroupBanner v-if="task.group" :task />
  <UiSplit name="panel" stacked :initial="70" :min="30" :max="85" :collapsed="!panel.open">
    <template #first>
      <template v-if="task.mode === 'analyze'">
        <ConversationView :task :timeline />
        <ChangeActions :task />
      </template>
      <UiSplit v-else name="change" :initial="46" :min="30" :max="70">
        <template #first><ConversationView :task :timeline /></template>
        <template #second>
          <div v-if="task.group?.number === null" class="fill"><GroupPage :group-id="task.group.id" /></div>
          <ChangeColumn v-else :task :runs="timeline.runs.value"
        /></template>
      </UiSplit>
    </template>
    <template #second>
      <BottomPanel v-model:open="panel.open" v-model:tab="panel.tab" :task :timeline />
    </template>
  </UiSplit>
</template>
