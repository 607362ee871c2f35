<script setup lang="ts">
import type { AuditRecord } from '@shared/domain/audit';
import { type AuditDecision, auditDecisions } from '@shared/domain/audit-terms';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { locale, t } from '../../locales';
import { translate } from '../../locales/received';
import type { Tone } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiDisclosure from '../../ui/UiDisclosure.vue';
import { useTasks } from '../tasks/store';

const tones: Record<AuditDecision, Tone> = {
  allow: 'neutral',
  ask: 'warning',
  deny: 'danger',
  approved: 'success',
  rejected: 'warning',
  failed: 'danger',
};

const { record } = defineProps<{ record: AuditRecord }>();
const tasks = useTasks();
const decision = computed(() => auditDecisions.find((known) => known === record.decision));
/** A reason is JSON, which stays as it is, an error with its code in front, or the gate's grounds with commas between. */
const reason = computed(() => {
  if (record.reason.startsWith('{')) return record.reason;
  const [code = ''] = /^[A-Z_]+: /.exec(record.reason) ?? [];
  const text = record.reason.slice(code.length);
  const whole = translate(text);
  return code + (code || whole !== text ? whole : text.split(', ').map(translate).join(', '));
});
const time = computed(() =>
  new Date(record.ts).toLocaleString(locale.value, { dateStyle: 'short', timeStyle: 'medium', hourCycle: 'h23' }),
);
</script>

<template>
  <li class="record">
    <UiDisclosure>
      <template #summary>
        <time class="muted small fixed" :datetime="record.ts">{{ time }}</time>
        <span class="fixed decision">
          <UiBadge :tone="decision && tones[decision]">
            {{ decision ? t(`audit.decisions.${decision}`) : record.decision }}
          </UiBadge>
        </span>
        <code class="fixed">{{ record.action }}</code>
        <code class="muted truncate grow">{{ record.resource || reason }}</code>
      </template>
      <dl class="facts">
        <dt>{{ t('audit.facts.record') }}</dt>
        <dd>{{ record.seq }}</dd>
        <dt>{{ t('audit.facts.who') }}</dt>
        <dd class="verbatim">{{ record.user }} ({{ record.role }})</dd>
        <template v-if="record.runId">
          <dt>{{ t('audit.facts.task') }}</dt>
          <dd>
            <RouterLink class="link" :to="`/tasks/${record.runId}`">
              {{ tasks.find(record.runId)?.title ?? record.runId }}
            </RouterLink>
          </dd>
        </template>
        <template v-for="fact in ['resource', 'reason', 'hash'] as const" :key="fact">
          <template v-if="record[fact]">
            <dt>{{ t(`audit.facts.${fact}`) }}</dt>
            <dd class="code verbatim">{{ fact === 'reason' ? reason : record[fact] }}</dd>
          </template>
        </template>
      </dl>
    </UiDisclosure>
  </li>
</template>

<style scoped>
.record {
  padding: 2px 12px;
}

.record + .record {
  border-top: 1px solid var(--border);
}

time {
  font-variant-numeric: tabular-nums;
}

.decision {
  min-width: 72px;
}
</style>
