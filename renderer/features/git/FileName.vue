<script setup lang="ts">
import { computed } from 'vue';

const { path, from = '' } = defineProps<{ path: string; from?: string }>();
// The last character is passed over, because a repository inside the project ends in a slash.
const cut = computed(() => path.lastIndexOf('/', path.length - 2));
</script>

<template>
  <span class="grow truncate" :title="from ? `${from} → ${path}` : path">
    {{ path.slice(cut + 1) }}
    <span class="muted small folder">{{ path.slice(0, Math.max(cut, 0)) }} {{ from && `← ${from}` }}</span>
  </span>
</template>

<style scoped>
.folder {
  margin-inline-start: 3px;
}
</style>
