<script setup lang="ts">
// SKELETON
</script>

<template>
  <div />
</template>
