<script setup lang="ts">
import type { SemanticStatus } from '@shared/api/semantic';
import { t } from '../../locales';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiResource from '../../ui/UiResource.vue';
import SemanticConsent from './SemanticConsent.vue';
import SemanticProgress from './SemanticProgress.vue';
import { useSemanticStatus } from './status';

const tones: Record<SemanticStatus['state'], Tone> = {
  off: 'neutral',
  reading: 'accent',
  embedding: 'accent',
  ready: 'success',
  paused: 'warning',
  failed: 'danger',
};

const { projectId } = defineProps<{ projectId: string }>();
const status = useSemanticStatus(() => projectId);
</script>

<template>
  <section class="stack" :aria-label="t('semantic.title')">
    <div class="stack tight">
      <div class="row">
        <h2>{{ t('semantic.title') }}</h2>
        <UiBadge v-if="status.value" :tone="tones[status.value.state]" role="status">
          {{ t(`semantic.states.${status.value.state}`) }}
        </UiBadge>
      </div>
      <p class="muted small">{{ t('semantic.description') }}</p>
    </div>
    <UiResource v-slot="{ value }" :of="status">
      <SemanticConsent v-if="value.state === 'off'" :project-id @changed="status.reload" />
      <SemanticProgress v-else :project-id :status="value" @changed="status.reload" />
    </UiResource>
  </section>
</template>
