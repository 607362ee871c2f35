<script setup lang="ts">
defineProps<{ groupId: string }>();
</script>

<template><span data-note="SKELETON" /></template>
