<script setup lang="ts">
import { Merge } from '@lucide/vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import type { EntryOf } from '../conversation/entries';
import MilestoneLine from '../conversation/MilestoneLine.vue';
import { landingAddress } from './addresses';

defineProps<{ projectId: string; entry: EntryOf<'landed'> }>();
</script>

<template>
  <MilestoneLine :icon="Merge" tone="success">
    {{ t('landing.landed', { count: entry.count }) }}
    <template #action>
      <RouterLink class="link medium" :to="landingAddress({ projectId, id: entry.landingId })">
        {{ t('landing.openLanding') }}
      </RouterLink>
    </template>
  </MilestoneLine>
</template>
