<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../../locales';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';

/** A section with a tone is a warning, and starts open. */
const { tone } = defineProps<{ title: string; count: number; tone?: Tone }>();
const open = ref(tone !== undefined);
</script>

<template>
  <UiDisclosure v-if="count > 0" v-model:open="open">
    <template #summary>
      <span class="medium name">{{ title }}</span>
      <UiBadge :tone>{{ count }}</UiBadge>
    </template>
    <ul class="stack block list" tabindex="0" :aria-label="title">
      <slot />
    </ul>
  </UiDisclosure>
  <p v-else class="row empty">
    <span class="medium name">{{ title }}</span>
    <span class="muted small">{{ t('projects.noneFound') }}</span>
  </p>
</template>

<style scoped>
.name {
  min-width: 15em;
}

.list {
  max-height: 168px;
  white-space: normal;
}

.empty {
  height: 26px;
}
</style>
