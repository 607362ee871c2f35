<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { Hook } from '@shared/domain/hooks';
import { Pencil, Play, Shield, ShieldOff, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiError from '../../ui/UiError.vue';
import UiSwitch from '../../ui/UiSwitch.vue';
import { useConnection } from '../connection/store';
import HookFacts from './HookFacts.vue';

const { hook, projectId } = defineProps<{ hook: Hook; projectId?: string }>();
const emit = defineEmits<{ changed: []; edit: []; try: [] }>();
const connection = useConnection();
const action = useAction();
const confirming = ref<'remove' | 'unconfine' | null>(null);
const named = computed(() => ({ name: hook.command }));
const isOffered = computed(() => hook.standing === 'offered');
const waits = computed(() => isOffered.value || hook.standing === 'changed');
const blocks = computed(
  () => hook.event === 'PreToolUse' && hook.enabled && !isOffered.value && (hook.problem !== null || waits.value),
);

async function change(work: () => Promise<unknown>): Promise<boolean> {
  const wentThrough = await action.run(work);
  emit('changed');
  return wentThrough;
}

const set = (choices: { enabled?: boolean; unconfined?: boolean }): Promise<boolean> =>
  change(() => connection.broker.call('hooks.set', { projectId, id: hook.id, ...choices }));
const remove = (): Promise<boolean> => change(() => connection.broker.call('hooks.remove', { projectId, id: hook.id }));
const accept = (): Promise<boolean> =>
  change(() => connection.broker.call('hooks.accept', { projectId: projectId ?? '', digests: [hook.digest] }));
</script>

<template>
  <li class="stack tight hook" :aria-label="hook.command">
    <div class="row top">
      <UiSwitch
        v-if="!isOffered"
        class="switch"
        :aria-label="t('hooks.named.enable', named)"
        :checked="hook.enabled"
        :change="(enabled) => set({ enabled })"
      />
      <HookFacts :hook>
        <UiBadge>{{ hook.origin || t(`hooks.sources.${hook.source}`) }}</UiBadge>
        <UiBadge v-if="hook.unconfined" tone="warning">{{ t('hooks.unconfined') }}</UiBadge>
        <UiBadge v-if="hook.standing === 'changed' || hook.standing === 'withdrawn'" tone="warning">
          {{ t(`hooks.standing.${hook.standing}`) }}
        </UiBadge>
        <UiBadge v-if="blocks" tone="danger">{{ t('hooks.blocks') }}</UiBadge>
        <span class="code muted small">{{ hook.id }}</span>
        <template #notes>
          <p v-if="waits && hook.scripts.length" class="muted small">
            {{ t('hooks.scripts', { files: showInvisible(hook.scripts.join(', ')) }) }}
          </p>
        </template>
      </HookFacts>
      <div class="row fixed buttons">
        <UiButton
          v-if="waits && !hook.problem"
          needs="configure"
          :aria-label="t('hooks.named.accept', named)"
          :busy="action.busy"
          @click="accept"
        >
          {{ t('hooks.accept') }}
        </UiButton>
        <template v-if="!isOffered && !hook.problem">
          <UiButton
            v-if="hook.source === (projectId ? 'project' : 'user')"
            variant="quiet"
            needs="configure"
            :icon="Pencil"
            :label="t('hooks.named.edit', named)"
            @click="emit('edit')"
          />
          <UiButton
            v-if="projectId"
            variant="quiet"
            needs="command"
            :icon="Play"
            :label="t('hooks.named.try', named)"
            @click="emit('try')"
          />
          <UiButton
            variant="quiet"
            needs="configure"
            :icon="hook.unconfined ? ShieldOff : Shield"
            :label="t(hook.unconfined ? 'hooks.named.confine' : 'hooks.named.unconfine', named)"
            @click="hook.unconfined ? set({ unconfined: false }) : (confirming = 'unconfine')"
          />
          <UiButton
            v-if="hook.source !== 'plugin'"
            variant="quiet"
            needs="configure"
            :icon="Trash2"
            :label="t('hooks.named.remove', named)"
            @click="confirming = 'remove'"
          />
        </template>
      </div>
    </div>
    <UiError v-if="action.error" :error="action.error" />
    <UiConfirm
      v-if="confirming"
      :title="t(`hooks.${confirming}.title`)"
      :description="t(`hooks.${confirming}.hint`)"
      :confirm-label="t(`hooks.${confirming}.confirm`)"
      @confirm="confirming === 'remove' ? remove() : set({ unconfined: true })"
      @close="confirming = null"
    >
      <HookFacts :hook />
    </UiConfirm>
  </li>
</template>

<style scoped>
.hook {
  padding: 8px 12px;
}

.top {
  align-items: flex-start;
}

.switch {
  margin-top: 3px;
}

.buttons {
  gap: 2px;
}
</style>
