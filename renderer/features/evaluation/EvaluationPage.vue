<script setup lang="ts">
// SKELETON
</script>

<template><span data-note="SKELETON" /></template>
