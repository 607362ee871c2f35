<script setup lang="ts">
import { RouterLink } from 'vue-router';
import { t } from '../../locales';

defineProps<{ taskIds: string[] }>();
</script>

<template>
  <RouterLink v-for="(id, index) in taskIds" :key="id" class="link small" :to="`/tasks/${id}`">
    {{ t('groups.formerTry', { number: index + 1 }) }}
  </RouterLink>
</template>
