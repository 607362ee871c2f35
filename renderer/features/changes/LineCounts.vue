<script setup lang="ts">
defineProps<{ additions: number; deletions: number }>();
</script>

<template>
  <span class="row fixed small counts">
    <span class="toned" data-tone="success">+{{ additions }}</span>
    <span class="toned" data-tone="danger">−{{ deletions }}</span>
  </span>
</template>

<style scoped>
.counts {
  gap: 5px;
  font-variant-numeric: tabular-nums;
}
</style>
