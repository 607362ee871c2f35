<template>
  <div class="stack decision"><slot /></div>
</template>

<style scoped>
/* In reach while a long plan or edit is read from its top. */
.decision {
  position: sticky;
  bottom: 0;
  margin: 0 -14px -12px;
  padding: 10px 14px;
  border-top: 1px solid var(--border);
  border-radius: 0 0 var(--radius-lg) var(--radius-lg);
  background: var(--raised);
}
</style>
