<script setup lang="ts">
import type { FileChange } from '@shared/domain/git';
import { t } from '../../locales';

defineProps<{ change: FileChange }>();
const marks = {
  added: ['A', 'success'],
  untracked: ['U', 'success'],
  modified: ['M', 'warning'],
  deleted: ['D', 'danger'],
  renamed: ['R', 'accent'],
  conflicted: ['!', 'danger'],
};
</script>

<template>
  <span
    class="fixed code toned mark"
    :data-tone="marks[change][1]"
    role="img"
    :aria-label="t(`git.change.${change}`)"
    :title="t(`git.change.${change}`)"
    >{{ marks[change][0] }}</span
  >
</template>

<style scoped>
.mark {
  width: 10px;
  font-weight: 600;
  text-align: center;
}
</style>
