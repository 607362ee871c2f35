<script setup lang="ts">
defineProps<{ title: string }>();
</script>

<template>
  <header class="row wrap bar">
    <h1 class="truncate" :title>{{ title }}</h1>
    <div class="row beside"><slot /></div>
    <slot name="actions" />
  </header>
</template>

<style scoped>
/* In a narrow window the actions go on a second line. */
header.bar {
  height: auto;
  min-height: var(--bar-height);
  padding-block: 7px;
}

h1 {
  margin-right: 8px;
  font-size: var(--text-lg);
}

.beside {
  flex: 1 1 0;
  min-width: 140px;
}

.beside > :deep(p) {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}

/* Colour alone does not tell a link from the words around it. */
.beside > :deep(p .link) {
  text-decoration: underline;
  text-underline-offset: 2px;
}

.beside > :deep(input) {
  max-width: 340px;
}
</style>
