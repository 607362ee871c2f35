<script setup lang="ts">
import type { NewTest, NewTests } from '@shared/domain/checks';
import { t } from '../../locales';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';

const { newTests } = defineProps<{ newTests: NewTests }>();

function toneOf({ withoutChange }: NewTest): Tone {
  if (newTests.onlyTests) return 'neutral';
  return withoutChange === 'fails' ? 'success' : withoutChange === 'passes' ? 'warning' : 'neutral';
}
</script>

<template>
  <section class="stack tight" :aria-label="t('newTests.title')">
    <h3>{{ t('newTests.title') }}</h3>
    <p v-if="newTests.tests.length === 0" class="muted small">{{ t('newTests.none') }}</p>
    <p v-else-if="newTests.onlyTests" class="muted small">{{ t('newTests.onlyTests') }}</p>
    <div v-for="(test, index) in newTests.tests" :key="index" class="row">
      <span class="truncate" :title="test.name">{{ test.name }}</span>
      <code class="muted truncate grow">{{ test.path }}</code>
      <UiBadge :tone="toneOf(test)">{{ t(`newTests.outcomes.${test.withoutChange}`) }}</UiBadge>
    </div>
  </section>
</template>
