<script setup lang="ts">
import type { Delivery } from '@shared/domain/notify';
import type { DeliveryState } from '@shared/domain/notify-terms';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatAge, formatClock } from '../../locales/format';
import { translate } from '../../locales/received';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';

defineProps<{ deliveries: Delivery[] }>();

const tones: Record<DeliveryState, Tone> = {
  pending: 'warning',
  delivered: 'success',
  failed: 'danger',
  dropped: 'danger',
};

function subjectOf({ event, status }: Delivery): string {
  return status ? t(`statuses.${status}`) : t(`notify.deliveries.events.${event}`);
}

function troubleOf({ error, attempts, nextAttemptAt }: Delivery): string {
  return [
    error && translate(error.message),
    attempts > 1 && t('notify.deliveries.attempts', { count: attempts }),
    nextAttemptAt && t('notify.deliveries.next', { time: formatClock(nextAttemptAt) }),
  ]
    .filter(Boolean)
    .join(' · ');
}
</script>

<template>
  <ul v-if="deliveries.length > 0" class="group" :aria-label="t('notify.deliveries.title')">
    <li v-for="delivery in deliveries" :key="delivery.id">
      <div class="row">
        <span class="medium channel">{{ delivery.channel }}</span>
        <span class="row grow">
          {{ subjectOf(delivery) }}
          <RouterLink v-if="delivery.taskId" class="link small" :to="`/tasks/${delivery.taskId}`">
            {{ delivery.taskId.slice(0, 8) }}
          </RouterLink>
        </span>
        <time class="muted small fixed" :datetime="delivery.createdAt">{{ formatAge(delivery.createdAt) }}</time>
        <UiBadge :tone="tones[delivery.state]">{{ t(`notify.deliveries.states.${delivery.state}`) }}</UiBadge>
      </div>
      <p v-if="troubleOf(delivery)" class="muted small verbatim">{{ troubleOf(delivery) }}</p>
    </li>
  </ul>
  <p v-else class="muted">{{ t('notify.deliveries.none') }}</p>
</template>

<style scoped>
li {
  padding: 6px 14px;
}

.channel {
  width: 140px;
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
