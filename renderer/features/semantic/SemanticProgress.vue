<script setup lang="ts">
import type { SemanticStatus } from '@shared/api/semantic';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import { formatCount, formatSize } from '../../locales/format';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import { useConnection } from '../connection/store';

const { projectId, status } = defineProps<{ projectId: string; status: SemanticStatus }>();
const emit = defineEmits<{ changed: [] }>();
const { broker } = useConnection();
const [retrying, disabling] = [useAction(), useAction()];
const isAsking = ref(false);
watch(
  () => status.state,
  () => (retrying.error = null),
);

const progress = computed(() =>
  t('semantic.progress', {
    embedded: formatCount(status.embedded),
    chunks: formatCount(status.chunks),
    size: formatSize(status.diskBytes),
  }),
);

async function retry(): Promise<void> {
  await retrying.run(() => broker.call('semantic.update', { projectId }));
  emit('changed');
}

async function turnOff(): Promise<void> {
  await disabling.run(() => broker.call('semantic.disable', { projectId }));
  emit('changed');
}
</script>

<template>
  <div class="row">
    <div class="stack tight grow">
      <p v-if="status.baseUrl" class="verbatim">
        {{ t('semantic.sendsTo', { profile: status.profile ?? '', baseUrl: status.baseUrl }) }}
      </p>
      <p class="muted small">{{ progress }}</p>
    </div>
    <UiButton :busy="disabling.busy" needs="configure" @click="isAsking = true">{{ t('semantic.turnOff') }}</UiButton>
  </div>
  <progress v-if="status.state === 'embedding'" :value="status.embedded" :max="status.chunks" :aria-label="progress" />
  <UiCallout v-if="status.filesLeftOut > 0" tone="warning">
    {{ t('semantic.limit', { limit: formatCount(status.maxChunks), count: status.filesLeftOut }) }}
  </UiCallout>
  <UiError v-if="status.error" :error="retrying.error ?? status.error">
    <UiButton :busy="retrying.busy" @click="retry">{{ t('common.retry') }}</UiButton>
  </UiError>
  <UiCallout v-else-if="status.rankingError" tone="warning">
    <p>{{ t('semantic.rankedWithout') }}</p>
    <p class="muted verbatim">
      {{ translate(status.rankingError.message) }} {{ translate(status.rankingError.detail) }}
    </p>
  </UiCallout>
  <UiError v-if="disabling.error" :error="disabling.error" />
  <UiConfirm
    v-if="isAsking"
    :title="t('semantic.offTitle')"
    :description="t('semantic.offEffect')"
    :confirm-label="t('semantic.turnOff')"
    @confirm="turnOff"
    @close="isAsking = false"
  />
</template>
