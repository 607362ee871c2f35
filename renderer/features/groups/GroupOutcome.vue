<script setup lang="ts">
import type { Group } from '@shared/domain/group-standing';
import { computed, ref, watch } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiCallout from '../../ui/UiCallout.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UnsavedDrafts from '../code/UnsavedDrafts.vue';
import TaskError from '../tasks/TaskError.vue';
import { useGroupDeeds } from './group-actions';
import { statusTones } from './tones';

const { group } = defineProps<{ group: Group }>();
const { action, perform, isDoing } = useGroupDeeds();
const confirming = ref<'land' | 'undo' | 'cancel' | 'discard' | null>(null);

const isUnchecked = computed(() => group.members.every(({ figures }) => figures?.verdict === 'unchecked'));
const hasPassed = computed(() => group.landing?.status === 'ready' && !isUnchecked.value);
const tone = computed(() => {
  if (group.status !== 'ready') return statusTones[group.status];
  return hasPassed.value ? 'success' : group.kind === 'team' ? 'warning' : 'accent';
});
const headline = computed(() => {
  const { kind, status, done, size, members } = group;
  if (kind === 'team' && status === 'ready' && !hasPassed.value)
    return t(isUnchecked.value ? 'groups.team.unchecked' : 'groups.team.untried');
  const picked = members.find(({ state }) => state === 'applied')?.number ?? 0;
  if (status === 'applied' || status === 'ready') return t(`groups.${kind}.${status}`, { number: picked });
  return t(`groups.headlines.${status}`, { done, size });
});
/** Before its end, stopping a group is what cancelling is for. */
const deeds = computed(() =>
  group.actions.flatMap((deed) =>
    deed === 'post' || (deed === 'discard' && group.actions.includes('cancel') && group.status !== 'applied')
      ? []
      : deed,
  ),
);
const error = computed(() => action.error ?? (group.status === 'interrupted' ? null : group.error));

watch(
  () => group.status,
  () => (action.error = null),
);

function ask(deed: (typeof deeds.value)[number]): void {
  if (deed === 'pause' || deed === 'resume' || (deed === 'land' && !isUnchecked.value)) perform(deed);
  else confirming.value = deed;
}
</script>

<template>
  <UiCallout :tone>
    <strong>{{ headline }}</strong>
    <p v-if="group.apply && group.actions.includes('pause')" class="muted">{{ t('groups.team.willApply') }}</p>
    <p v-if="group.landing?.stale" class="muted">{{ t('landing.stale') }}</p>
    <template v-if="deeds.length > 0" #actions>
      <UiButton
        v-for="deed in deeds"
        :key="deed"
        :variant="deed === 'resume' || (deed === 'land' && group.status === 'ready') ? 'primary' : 'plain'"
        :busy="isDoing(deed)"
        @click="ask(deed)"
      >
        {{ deed === 'land' && !hasPassed && !isUnchecked ? t('groups.checkAndLand') : t(`groups.deeds.${deed}`) }}
      </UiButton>
    </template>
  </UiCallout>
  <UnsavedDrafts :project-id="group.projectId" :task-ids="group.members.flatMap(({ task }) => task?.id ?? [])" />
  <TaskError v-if="error" :error :project-id="group.projectId" />
  <UiConfirm
    v-if="confirming"
    :title="t(`groups.deeds.${confirming}`)"
    :description="t(`groups.warnings.${confirming}`)"
    :confirm-label="t(`groups.deeds.${confirming}`)"
    @confirm="perform(confirming)"
    @close="confirming = null"
  />
</template>
