<script setup lang="ts">
defineProps<{ projectId: string; taskId?: string }>();
</script>

<template><div /></template>
