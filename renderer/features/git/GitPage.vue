<script setup lang="ts">
import GitPlace from './GitPlace.vue';

defineProps<{ projectId: string }>();
</script>

<template><GitPlace :key="projectId" :project-id /></template>
