<script setup lang="ts">
import type { Project } from '@shared/domain/project';

defineProps<{ project: Project }>();
</script>

<template><span data-note="SKELETON" /></template>
