<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import { hasFailed } from '@shared/domain/task-board';
import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import { CircleAlert, CircleCheck, CircleDot, CirclePause, CircleSlash, CircleX, Undo2 } from '@lucide/vue';
import type { Component } from 'vue';
import UiSpinner from '../../ui/UiSpinner.vue';
import { toneOf } from './task-state';

defineProps<{ task: Task }>();

const icons: Partial<Record<TaskStatus, Component>> = {
  paused: CirclePause,
  interrupted: CircleAlert,
  completed: CircleCheck,
  failed: CircleX,
  cancelled: CircleSlash,
  rolledBack: Undo2,
};
</script>

<template>
  <component
    :is="isRunning(task.status) ? UiSpinner : (icons[hasFailed(task) ? 'failed' : task.status] ?? CircleDot)"
    class="toned"
    :data-tone="toneOf(task)"
  />
</template>
