<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import { formatDate } from '../../locales/format';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiError from '../../ui/UiError.vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

const connection = useConnection();
const notice = useFetched((broker) => broker.call('recovery.notice', { place: 'window' }));
const dismissal = useAction();

const outcome = computed(() => {
  const backupAt = notice.value?.backupAt;
  if (!backupAt) return t('restoration.empty');
  const time = formatDate(backupAt);
  return t('restoration.restored', { time });
});

async function dismiss(): Promise<void> {
  if (await dismissal.run(() => connection.broker.call('recovery.dismiss', { place: 'window' }))) await notice.reload();
}
</script>

<template>
  <div v-if="notice.value" class="banner" data-tone="warning" role="alert">
    <TriangleAlert class="toned icon" />
    <div class="stack tight grow">
      <strong>{{ t('restoration.title') }}</strong>
      <p>{{ outcome }}</p>
      <p class="small muted">
        {{ t('restoration.keptAs') }} <code>{{ notice.value.damagedFile }}</code>
      </p>
      <UiError v-if="dismissal.error" :error="dismissal.error" />
    </div>
    <UiButton :busy="dismissal.busy" @click="dismiss">{{ t('restoration.dismiss') }}</UiButton>
  </div>
</template>

<style scoped>
.banner {
  display: flex;
  flex: none;
  gap: 10px;
  padding: 10px 16px;
  border-bottom: 1px solid color-mix(in srgb, var(--tint) 25%, transparent);
  background: color-mix(in srgb, var(--tint) 10%, var(--surface));
  overflow-wrap: anywhere;
}

.icon {
  margin-top: 2px;
}
</style>
