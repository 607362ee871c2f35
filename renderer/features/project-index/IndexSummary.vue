<script setup lang="ts">
import type { IndexStatus } from '@shared/domain/project-index';
import { type ErrorData, toErrorData } from '@shared/errors';
import { Pause, Play, RefreshCw } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { t } from '../../locales';
import { formatCount, formatSize } from '../../locales/format';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';
import IndexState from './IndexState.vue';
import { isWorking } from './status';

const { projectId, status } = defineProps<{ projectId: string; status: IndexStatus }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const pausing = useAction();
const refusal = shallowRef<ErrorData | null>(null);

const canResume = computed(() => status.state === 'paused' || status.problems.some(({ kind }) => kind === 'failed'));
const figures = computed(() => [
  { label: t('index.figures.files'), value: formatCount(status.files) },
  { label: t('index.figures.bytes'), value: formatSize(status.bytes) },
  { label: t('index.figures.symbols'), value: formatCount(status.symbols) },
  { label: t('index.figures.diskBytes'), value: formatSize(status.diskBytes) },
]);

// Not an `Action`: the call lasts as long as the indexing, and a pause ends it, which is no failure.
async function update(rebuild: boolean): Promise<void> {
  pausing.error = refusal.value = null;
  const outcome = broker.call('index.update', { projectId, rebuild }).then(() => null, toErrorData);
  emit('changed');
  const error = await outcome;
  if (error?.code !== 'CANCELLED') refusal.value = error;
  emit('changed');
}

async function pause(): Promise<void> {
  await pausing.run(() => broker.call('index.pause', { projectId }));
  emit('changed');
}
</script>

<template>
  <section class="stack">
    <div class="group">
      <div class="stack part">
        <div class="row wrap">
          <IndexState :status role="status" :aria-label="t('index.state')" />
          <span class="grow muted small">
            <template v-if="status.progress">
              {{
                t('index.progress', {
                  done: formatCount(status.progress.done),
                  total: formatCount(status.progress.total),
                })
              }}
              ·
            </template>
            {{ t(status.state === 'ready' && !canResume ? 'index.readyHint' : 'index.workingHint') }}
          </span>
          <UiButton v-if="isWorking(status)" :icon="Pause" :busy="pausing.busy" needs="edit" @click="pause">
            {{ t('actions.pause') }}
          </UiButton>
          <UiButton v-else-if="canResume" :icon="Play" @click="update(false)">{{ t('actions.resume') }}</UiButton>
          <UiButton :icon="RefreshCw" needs="edit" @click="update(true)">{{ t('index.rebuild') }}</UiButton>
        </div>
        <progress
          v-if="status.progress"
          :value="status.progress.done"
          :max="status.progress.total"
          :aria-label="t(`index.states.${status.state}`)"
        />
      </div>
      <dl class="part figures">
        <div v-for="{ label, value } in figures" :key="label">
          <dt class="muted small">{{ label }}</dt>
          <dd class="medium">{{ value }}</dd>
        </div>
      </dl>
      <ul v-if="status.languages.length" class="row wrap part small languages" :aria-label="t('projects.languages')">
        <li v-for="{ name, files } in status.languages" :key="name">
          {{ name }} <span class="muted">{{ formatCount(files) }}</span>
        </li>
      </ul>
    </div>
    <UiError v-if="refusal" :error="refusal" />
    <UiError v-if="pausing.error" :error="pausing.error" />
    <UiCallout v-for="{ kind, message } in status.problems" :key="kind" tone="warning">
      <strong>{{ t(`index.problems.${kind}`) }}</strong>
      <p>{{ translate(message) }}</p>
    </UiCallout>
  </section>
</template>

<style scoped>
.part {
  padding: 11px 14px;
}

progress {
  width: 100%;
  height: 4px;
  overflow: hidden;
  border: 0;
  border-radius: 2px;
  background: var(--selected);
  appearance: none;
}

progress::-webkit-progress-bar {
  background: none;
}

progress::-webkit-progress-value {
  background: var(--accent-fill);
}

progress::-moz-progress-bar {
  background: var(--accent-fill);
}

.figures {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 12px;
}

.figures dd {
  font-size: var(--text-lg);
  font-variant-numeric: tabular-nums;
}

.languages {
  gap: 2px 16px;
}
</style>
