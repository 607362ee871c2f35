<script setup lang="ts">
import { isHighRisk, rulesFor, showInvisible } from '@shared/domain/approvals';
import { needsNetwork } from '@shared/domain/command-kinds';
import type { Task } from '@shared/domain/task';
import { type ApprovalScope, approvalScopes } from '@shared/domain/vocabulary';
import { ShieldAlert } from '@lucide/vue';
import { computed, ref, useId } from 'vue';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';
import UiBadge from '../../ui/UiBadge.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiCard from '../../ui/UiCard.vue';
import ChangedScripts from '../approvals/ChangedScripts.vue';
import PermitText from '../approvals/PermitText.vue';
import McpRequestFacts from '../mcp/McpRequestFacts.vue';
import SandboxNote from '../sandbox/SandboxNote.vue';
import DecisionButtons from './DecisionButtons.vue';
import type { EntryOf } from './entries';

const { task, entry } = defineProps<{ task: Task; entry: EntryOf<'approval'> }>();
const request = computed(() => entry.request);
const isOpen = computed(() => task.waitingFor?.kind === 'tool' && task.waitingFor.callId === request.value.callId);
const args = computed(() =>
  Object.entries(request.value.args).map(([name, value]) => [
    name,
    showInvisible(typeof value === 'string' ? value : JSON.stringify(value), { keepLayout: true }),
  ]),
);
const runsCommand = computed(
  () => !request.value.mcp && ('program' in request.value.args || request.value.tool === 'run_check'),
);
const danger = computed(() => {
  const kind = request.value.commandKind;
  return kind && isHighRisk(kind) ? t(`approval.kinds.${kind}`) : '';
});

const rules = computed(() => rulesFor(request.value));
const scope = ref<ApprovalScope>('once');
const scopeGroup = useId();
</script>

<template>
  <UiCard :icon="ShieldAlert" :title="t('approval.title')" :waiting="isOpen">
    <template #status>
      <UiBadge :tone="severityTones[request.risk]">{{ t(`risks.${request.risk}`) }}</UiBadge>
      <UiBadge v-if="entry.answer" :tone="entry.answer.approved ? 'success' : 'neutral'">
        {{ t(entry.answer.approved ? `approval.allowed.${entry.answer.scope ?? 'once'}` : 'approval.denied') }}
      </UiBadge>
    </template>
    <p :class="{ muted: !isOpen }">{{ t(`approval.why.${request.why}`) }} {{ danger }}</p>
    <pre class="block">{{ showInvisible(request.subject) }}</pre>
    <McpRequestFacts v-if="request.mcp && isOpen" :request="request.mcp" />
    <ChangedScripts v-if="request.scripts" :scripts="request.scripts" />
    <template v-if="isOpen">
      <p v-if="request.tool === 'checks'" class="muted">{{ t('approval.ownChecks') }}</p>
      <dl v-else class="facts call">
        <dt>{{ t('approval.tool') }}</dt>
        <dd class="code">{{ request.tool }}</dd>
        <template v-for="[name, value] in args" :key="name">
          <dt>{{ name }}</dt>
          <dd class="code verbatim">{{ value }}</dd>
        </template>
      </dl>
      <UiCallout v-if="request.commandKind && needsNetwork(request.commandKind)" tone="warning">
        {{ t('approval.opensNetwork') }}
      </UiCallout>
      <SandboxNote v-if="runsCommand" :project-id="task.projectId" />
      <DecisionButtons
        :task
        about="approval"
        :approval="{ scope }"
        :approve-label="t(rules.length ? `approval.approve.${scope}` : 'approval.approve.scripts')"
      >
        <p v-if="request.scripts" class="muted small">{{ t('approval.scriptsHold') }}</p>
        <template v-if="rules.length">
          <div v-if="scope !== 'once'" class="stack tight" role="group" :aria-label="t(`approval.covers.${scope}`)">
            <p class="muted small">{{ t(`approval.covers.${scope}`) }}</p>
            <PermitText v-for="(permit, index) in rules" :key="index" :permit />
            <p v-if="scope === 'project'" class="muted small">{{ t('access.rules.reach') }}</p>
          </div>
          <div class="row wrap scopes" role="radiogroup" :aria-label="t('approval.scope')">
            <label v-for="value in approvalScopes" :key="value" class="row">
              <input v-model="scope" type="radio" :name="scopeGroup" :value />{{ t(`approval.scopes.${value}`) }}
            </label>
          </div>
        </template>
      </DecisionButtons>
    </template>
    <p v-if="entry.answer?.message" class="quote verbatim">{{ entry.answer.message }}</p>
  </UiCard>
</template>

<style scoped>
.call {
  grid-template-columns: max-content minmax(0, 1fr);
  row-gap: 2px;
}

.scopes {
  gap: 3px 16px;
}
</style>
