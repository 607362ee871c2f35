<script setup lang="ts">
defineProps<{ projectId: string }>();
defineEmits<{ close: [] }>();
</script>

<template><div /></template>
