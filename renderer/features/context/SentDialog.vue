<script setup lang="ts">
import type { RequestEntry } from '@shared/api/context';
import { describeMessage, listRequests, readSentRequest } from '@shared/api/context-paging';
import type { Message } from '@shared/domain/conversation';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { formatClock, formatCount } from '../../locales/format';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiResource from '../../ui/UiResource.vue';
import UiSelect from '../../ui/UiSelect.vue';
import { useFetched } from '../connection/fetched';
import { nameOfThread } from './wording';

/** `number` is the request to begin with; the newest by default. */
const { taskId, number } = defineProps<{ taskId: string; number?: number }>();
const emit = defineEmits<{ close: [] }>();

const requests = useFetched((broker) => listRequests(broker, taskId));
const picked = ref(number);
const chosen = computed({
  get: () => String(picked.value ?? requests.value?.[0]?.number ?? ''),
  set: (value) => (picked.value = Number(value)),
});
const sent = useFetched(
  async (broker) => (chosen.value ? readSentRequest(broker, taskId, Number(chosen.value)) : undefined),
  chosen,
);

function optionOf({ number, startedAt, thread, model, inputTokens, errorCode }: RequestEntry): {
  value: string;
  label: string;
} {
  const outcome = errorCode ?? t('context.sent.tokens', { count: formatCount(inputTokens ?? 0) });
  return {
    value: String(number),
    label: [`#${number}`, formatClock(startedAt), thread && nameOfThread(thread), model, outcome].join(' · '),
  };
}

function headingOf(message: Message): string {
  return message.kind === 'tool' ? t('context.sent.tool', { name: message.name }) : t(`context.sent.${message.kind}`);
}
</script>

<template>
  <UiDialog :title="t('context.sent.title')" :description="t('context.sent.hint')" :width="900" @close="emit('close')">
    <UiResource v-slot="{ value: all }" :of="requests">
      <UiEmpty v-if="all.length === 0" :title="t('context.sent.none')" />
      <template v-else>
        <UiSelect v-model="chosen" class="fixed" :label="t('context.sent.request')" :options="all.map(optionOf)" />
        <UiResource v-slot="{ value }" :of="sent">
          <div v-if="value" :key="value.request.number" class="stack scroll" :aria-busy="sent.loading" tabindex="0">
            <UiDisclosure class="folded">
              <template #summary
                ><span class="caption">{{ t('context.sent.system') }}</span></template
              >
              <pre class="verbatim">{{ value.system }}</pre>
            </UiDisclosure>
            <UiDisclosure class="folded">
              <template #summary
                ><span class="caption">{{ t('context.sent.tools', { count: value.tools.length }) }}</span></template
              >
              <pre class="verbatim">{{ JSON.stringify(value.tools, null, 2) }}</pre>
            </UiDisclosure>
            <section v-for="(message, index) in value.messages" :key="index" class="stack tight message">
              <h3 class="caption">{{ headingOf(message) }}</h3>
              <pre class="verbatim">{{ describeMessage(message) }}</pre>
            </section>
          </div>
        </UiResource>
      </template>
    </UiResource>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('context.close') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.folded,
.message {
  flex: none;
  padding-inline: 6px;
}

.message {
  padding-top: 8px;
  border-top: 1px solid var(--border);
}

[aria-busy='true'] {
  opacity: 0.6;
}
</style>
