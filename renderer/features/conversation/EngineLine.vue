<script setup lang="ts">
import {
  ArrowRightLeft,
  CircleCheck,
  CircleDot,
  CircleSlash,
  FoldVertical,
  Lightbulb,
  MessagesSquare,
} from '@lucide/vue';
import { t } from '../../locales';
import { formatCount } from '../../locales/format';
import { translate } from '../../locales/received';
import type { EntryOf } from './entries';
import MilestoneLine from './MilestoneLine.vue';

defineProps<{ event: EntryOf<'engine'>['event'] }>();
const stepIcons = { pending: CircleDot, running: CircleDot, done: CircleCheck, skipped: CircleSlash };
</script>

<template>
  <MilestoneLine v-if="event.type === 'model-switched'" :icon="ArrowRightLeft" tone="warning">
    {{ t('engine.switched', { failed: event.failed, model: event.model }) }} {{ translate(event.cause) }}
  </MilestoneLine>
  <MilestoneLine v-else-if="event.type === 'context-compacted'" :icon="FoldVertical">
    {{
      t(event.summarised ? 'engine.summarised' : 'engine.shortened', {
        before: formatCount(event.tokensBefore),
        after: formatCount(event.tokensAfter),
      })
    }}
  </MilestoneLine>
  <MilestoneLine
    v-else-if="event.type === 'step-progress'"
    :icon="stepIcons[event.state]"
    :tone="event.state === 'done' ? 'success' : 'neutral'"
  >
    {{ t(`engine.steps.${event.state}`, { step: event.step, title: event.title }) }}
  </MilestoneLine>
  <MilestoneLine v-else-if="event.type === 'board-message'" :icon="MessagesSquare">
    <strong>{{ event.sender }}</strong> {{ event.text }}
  </MilestoneLine>
  <MilestoneLine v-else :icon="Lightbulb">{{ t('engine.lessons', { count: event.count }) }}</MilestoneLine>
</template>
