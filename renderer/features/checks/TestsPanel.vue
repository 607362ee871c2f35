<script setup lang="ts">
import type { Task } from '@shared/domain/task';

defineProps<{ task: Task }>();
</script>

<template><div /></template>
