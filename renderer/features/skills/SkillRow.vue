<script setup lang="ts">
import type { Skill } from '@shared/domain/skill';
import { CloudDownload, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import { useAction } from '../../ui/action';
import UiBadge from '../../ui/UiBadge.vue';
import UiButton from '../../ui/UiButton.vue';
import UiSwitchRow from '../../ui/UiSwitchRow.vue';
import { useCommands } from '../commands/registry';
import { useConnection } from '../connection/store';
import SkillDetails from './SkillDetails.vue';

const { skill, projectId } = defineProps<{ skill: Skill; projectId?: string }>();
const open = defineModel<boolean>('open', { required: true });
const emit = defineEmits<{ changed: []; remove: [] }>();
const connection = useConnection();
const [switching, updating] = [useAction(), useAction()];
const outcome = ref<'updated' | 'current' | null>(null);
const named = computed(() => ({ name: skill.name }));
const canSwitch = computed(() => skill.state === 'ready' || skill.state === 'off');
const error = computed(() => switching.error ?? updating.error);

async function switchTo(enabled: boolean): Promise<boolean> {
  const request = { name: skill.name, projectId, enabled, forProject: projectId !== undefined };
  const isDone = await switching.run(() => connection.broker.call('skills.switch', request));
  emit('changed');
  return isDone;
}

async function update(): Promise<void> {
  outcome.value = null;
  await updating.run(async () => {
    outcome.value = (await connection.broker.call('skills.update', named.value)).changed ? 'updated' : 'current';
  });
  emit('changed');
}

useCommands(() => {
  const actions = {
    enable: skill.state === 'off' && (() => switchTo(true)),
    disable: skill.state === 'ready' && (() => switchTo(false)),
    update: skill.installation && update,
    remove: skill.installation && (() => emit('remove')),
  };
  return (['enable', 'disable', 'update', 'remove'] as const).flatMap((verb) => {
    const run = actions[verb];
    const title = t(`skills.named.${verb}`, named.value);
    const id = `skills.${verb}.${skill.name}`;
    return run ? [{ id, needs: 'configure' as const, group: t('skills.title'), title, run }] : [];
  });
});
</script>

<template>
  <UiSwitchRow
    v-model:open="open"
    :name="skill.name"
    :enabled="skill.state === 'ready'"
    :switch-label="t('skills.named.use', named)"
    :change="canSwitch ? switchTo : undefined"
    :error
  >
    <template #summary>
      <UiBadge v-if="skill.state !== 'ready'" :tone="skill.state === 'broken' ? 'danger' : 'neutral'">
        {{ t(`skills.states.${skill.state}`) }}
      </UiBadge>
      <UiBadge v-else-if="skill.onRequest">{{ t('skills.onRequest') }}</UiBadge>
      <span class="muted truncate grow">{{ open ? '' : translate(skill.problem) || skill.description }}</span>
      <UiBadge v-if="skill.warnings.length" tone="warning">
        {{ t('skills.notes', { count: skill.warnings.length }) }}
      </UiBadge>
    </template>
    <template v-if="skill.installation" #actions>
      <span class="small muted" role="status">{{ outcome && t(`skills.outcomes.${outcome}`) }}</span>
      <UiButton
        variant="quiet"
        :icon="CloudDownload"
        :busy="updating.busy"
        :label="t('skills.named.update', named)"
        needs="configure"
        @click="update"
      />
      <UiButton
        variant="quiet"
        :icon="Trash2"
        :label="t('skills.named.remove', named)"
        needs="configure"
        @click="emit('remove')"
      />
    </template>
    <SkillDetails v-if="open" :skill :project-id class="below" />
  </UiSwitchRow>
</template>

<style scoped>
.below {
  margin: 0 12px 12px 38px;
}
</style>
