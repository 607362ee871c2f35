<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { ChangedScript } from '@shared/domain/task';
import { t } from '../../locales';

defineProps<{ scripts: ChangedScript[] }>();
</script>

<template>
  <div v-for="{ path, name, before, after } in scripts" :key="`${path} ${name}`" class="stack tight">
    <p class="small">{{ t('approval.script', { name: showInvisible(name), path: showInvisible(path) }) }}</p>
    <dl class="facts block sides">
      <dt>{{ t('approval.before') }}</dt>
      <dd v-if="before === null" class="muted small">{{ t('common.none') }}</dd>
      <dd v-else class="code muted">{{ showInvisible(before) }}</dd>
      <dt>{{ t('approval.after') }}</dt>
      <dd class="code">{{ showInvisible(after) }}</dd>
    </dl>
  </div>
</template>

<style scoped>
.sides {
  grid-template-columns: max-content minmax(0, 1fr);
  row-gap: 2px;
  max-height: none;
}
</style>
