<script setup lang="ts">
import { archiveKinds } from '@shared/domain/data-terms';
import ArchiveRow from './ArchiveRow.vue';
</script>

<template>
  <div class="group"><ArchiveRow v-for="kind in archiveKinds" :key="kind" :kind /></div>
</template>
