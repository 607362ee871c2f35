<script setup lang="ts">
import { EventCursor, readArtifact } from '@shared/api/paging';
import { clipEnd } from '@shared/domain/clip';
import type { CaseResult } from '@shared/domain/evaluation';
import type { TaskEvent } from '@shared/domain/events';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiResource from '../../ui/UiResource.vue';
import { type Broker, useFetched } from '../connection/fetched';

/** The command line shows more. */
const MAX_SHOWN_LENGTH = 200_000;

const { taskId, result } = defineProps<{ taskId: string; result: CaseResult }>();

async function readText(broker: Broker, artifact: string | null): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of artifact ? readArtifact(broker, taskId, artifact) : []) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > MAX_SHOWN_LENGTH) break;
  }
  return clipEnd(text, MAX_SHOWN_LENGTH);
}

function stepOf(event: TaskEvent): string[] {
  if (event.type === 'assistant-message') return [`${event.role}: ${event.text}`];
  if (event.type === 'tool-start') return [`→ ${event.tool} ${event.subject}`];
  return event.type === 'tool-result' && event.error ? [`  ✗ ${translate(event.error.message)}`] : [];
}

const details = useFetched(async (broker) => {
  const steps: string[] = [];
  await new EventCursor(taskId, (event) => steps.push(...stepOf(event))).catchUp(broker);
  return {
    request: (await broker.call('tasks.get', { taskId })).goal,
    steps: clipEnd(steps.join('\n'), MAX_SHOWN_LENGTH),
    patch: await readText(broker, result.patch),
    testOutput: await readText(broker, result.testOutput),
  };
});
</script>

<template>
  <UiResource v-slot="{ value }" :of="details">
    <template v-for="part in ['request', 'steps', 'patch', 'testOutput'] as const" :key="part">
      <div v-if="value[part]" class="stack tight">
        <h3 class="caption">{{ t(`evaluation.parts.${part}`) }}</h3>
        <pre class="block" tabindex="0">{{ value[part] }}</pre>
      </div>
    </template>
  </UiResource>
</template>
