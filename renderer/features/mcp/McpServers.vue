<script setup lang="ts">
defineProps<{ projectId?: string }>();
</script>

<template><div /></template>
