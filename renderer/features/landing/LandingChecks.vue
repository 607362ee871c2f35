<script setup lang="ts">
import type { Landing } from '@shared/domain/landing';
import { ListChecks, PackageCheck } from '@lucide/vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiCard from '../../ui/UiCard.vue';
import LandingRunRow from './LandingRunRow.vue';

defineProps<{ landing: Landing }>();
</script>

<template>
  <UiCard v-if="landing.setup" :icon="PackageCheck" :title="t('checks.setup')">
    <div class="runs"><LandingRunRow :run="landing.setup" /></div>
  </UiCard>
  <UiCard :icon="ListChecks" :title="t('landing.checks')">
    <p v-for="warning in landing.warnings" :key="warning" class="toned small verbatim" data-tone="warning">
      {{ translate(warning) }}
    </p>
    <div class="runs"><LandingRunRow v-for="run in landing.checks" :key="run.command" :run /></div>
  </UiCard>
</template>

<style scoped>
.runs {
  margin-block: -4px;
}
</style>
