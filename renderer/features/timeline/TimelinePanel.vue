<script setup lang="ts">
import type { Task } from '@shared/domain/task';
import type { Timeline } from '../conversation/timeline';

defineProps<{ task: Task; timeline: Timeline }>();
</script>

<template><div /></template>
