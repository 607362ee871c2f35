<script setup lang="ts">
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import { formatClock, formatDuration } from '../../locales/format';
import { translate } from '../../locales/received';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { keepFresh, type Named } from './servers';

const { named } = defineProps<{ named: Named; part: 'calls' | 'log' }>();
const activity = keepFresh(useFetched((broker) => broker.call('mcp.activity', named)));
</script>

<template>
  <UiResource v-slot="{ value: { calls, log } }" :of="activity">
    <template v-if="part === 'calls'">
      <ul v-if="calls.length" class="small part">
        <li v-for="(call, index) in calls.toReversed()" :key="index" class="call">
          <span class="muted">{{ formatClock(call.time) }}</span>
          <code class="truncate">{{ call.tool }}</code>
          <RouterLink v-if="call.taskId" :to="`/tasks/${call.taskId}`" class="link">{{
            t('mcp.calls.task')
          }}</RouterLink>
          <span v-else class="muted">{{ t('mcp.calls.trial') }}</span>
          <span class="muted">{{ formatDuration(call.durationMs) }}</span>
          <span class="toned verbatim" :data-tone="call.error ? 'danger' : 'success'">{{
            call.error === null ? t('mcp.calls.ok') : translate(call.error)
          }}</span>
        </li>
      </ul>
      <UiEmpty v-else :title="t('mcp.calls.none')" />
    </template>
    <div v-else-if="log.length" class="part log" tabindex="0" role="group" :aria-label="t('mcp.tabs.log')">
      <pre class="verbatim">{{ log.map(({ time, text }) => `${formatClock(time)}  ${text}`).join('\n') }}</pre>
    </div>
    <UiEmpty v-else :title="t('mcp.log.none')" />
  </UiResource>
</template>

<style scoped>
.part {
  padding: 10px 12px;
}

ul.part {
  display: grid;
  grid-template-columns: max-content fit-content(240px) max-content max-content minmax(0, 1fr);
  gap: 4px 16px;
}

.call {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
  align-items: baseline;
}

/* Reversed, it opens at its end and stays there. */
.log {
  display: flex;
  flex-direction: column-reverse;
  max-height: 280px;
  overflow: auto;
  outline-offset: -2px;
  scrollbar-width: thin;
}
</style>
