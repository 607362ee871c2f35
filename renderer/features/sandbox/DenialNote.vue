<script setup lang="ts">
import type { Denial } from '@shared/domain/sandbox';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';

defineProps<{ denial: Denial }>();
</script>

<template>
  <UiCallout tone="warning">
    <p>
      {{ t(`sandbox.denials.${denial.kind}`) }} <code v-if="denial.subject">{{ denial.subject }}</code>
    </p>
    <p v-if="denial.lift" class="muted small">{{ t('sandbox.liftable') }}</p>
    <p v-else-if="denial.kind === 'read'" class="muted small">{{ t('sandbox.grantable') }}</p>
  </UiCallout>
</template>
