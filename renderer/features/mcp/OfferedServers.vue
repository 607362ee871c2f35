<script setup lang="ts">
import type { McpCandidate } from '@shared/domain/mcp';
import { computed } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import CandidateFacts from './CandidateFacts.vue';

/** `accepted` counts the project's servers, so that one which is removed is offered again. */
const { projectId, accepted } = defineProps<{ projectId: string; accepted: number }>();
const emit = defineEmits<{ saved: [] }>();
const connection = useConnection();
const offered = useFetched(
  (broker) => broker.call('mcp.offered', { projectId }),
  () => projectId,
  () => accepted,
);
const accepting = useAction();
const waiting = computed(() => offered.value?.servers.filter(({ standing }) => standing !== 'same') ?? []);
const errors = computed(() =>
  [...(offered.value?.errors ?? []), offered.error, accepting.error].filter((error) => !!error),
);

async function accept({ digest }: McpCandidate): Promise<void> {
  await accepting.run(() => connection.broker.call('mcp.accept', { projectId, digest }));
  emit('saved');
  await offered.reload();
}
</script>

<template>
  <section v-if="waiting.length || errors.length" class="stack" :aria-label="t('mcp.offered.title')">
    <div class="stack tight">
      <h3>{{ t('mcp.offered.title') }}</h3>
      <p class="muted small">{{ t('mcp.offered.hint') }}</p>
    </div>
    <UiError v-for="(error, index) in errors" :key="index" :error />
    <ul v-if="waiting.length" class="group">
      <li v-for="candidate in waiting" :key="candidate.name" class="row candidate">
        <div class="stack tight grow">
          <p class="row">
            <strong class="truncate">{{ candidate.name }}</strong>
            <span class="muted small">{{ t('mcp.from', { file: candidate.file }) }}</span>
            <UiBadge v-if="candidate.standing === 'different'" tone="warning">{{ t('mcp.offered.changed') }}</UiBadge>
          </p>
          <CandidateFacts :candidate />
        </div>
        <UiButton
          v-if="candidate.definition"
          :aria-label="t('mcp.offered.acceptNamed', { name: candidate.name })"
          :disabled="accepting.busy"
          needs="configure"
          @click="accept(candidate)"
        >
          {{ t('mcp.offered.accept') }}
        </UiButton>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.candidate {
  align-items: start;
  padding: 10px 12px;
}
</style>
