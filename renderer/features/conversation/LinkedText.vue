<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import { asPlace, splitAtPlaces } from '@shared/domain/places';
import { computed, inject } from 'vue';
import { placeLinkerKey } from '../../ui/markdown';

/** `isPath` says that all of the text names one file, or else a glob. */
const { text, isPath } = defineProps<{ text: string; isPath?: boolean }>();
const addressOf = inject(placeLinkerKey, null);
const pieces = computed(() =>
  isPath ? [{ text: showInvisible(text), place: asPlace(text) ?? undefined }] : splitAtPlaces(text),
);
</script>

<template>
  <template v-for="(piece, index) in pieces" :key="index"
    ><a v-if="piece.place && addressOf" :href="addressOf(piece.place)" :class="{ path: isPath }">{{ piece.text }}</a
    ><template v-else>{{ piece.text }}</template></template
  >
</template>

<style scoped>
a {
  color: var(--accent);
  text-decoration: underline;
  text-underline-offset: 2px;
}

.path:not(:hover) {
  text-decoration: none;
}
</style>
