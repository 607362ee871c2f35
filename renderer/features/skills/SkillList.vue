<script setup lang="ts">
import { readSkills } from '@shared/api/skills-paging';
import type { Skill } from '@shared/domain/skill';
import { skillSources } from '@shared/domain/skill-terms';
import { Download, RotateCw, SearchX } from '@lucide/vue';
import { computed, ref, shallowRef, watch } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiConfirm from '../../ui/UiConfirm.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import UiResource from '../../ui/UiResource.vue';
import { useCommands } from '../commands/registry';
import { useFetched } from '../connection/fetched';
import { onWindowFocus } from '../connection/polling';
import { useConnection } from '../connection/store';
import InstallDialog from './InstallDialog.vue';
import SkillRow from './SkillRow.vue';

/** Rows that are drawn in one go. */
const ROWS_AT_ONCE = 60;

/** With a project, its own skills too, and its switches. */
const { projectId } = defineProps<{ projectId?: string }>();
const connection = useConnection();
const skills = useFetched(
  (broker) => readSkills(broker, projectId),
  () => projectId,
);
const filter = ref('');
const limit = ref(ROWS_AT_ONCE);
const opened = ref<string | null>(null);
const doomed = shallowRef<Skill | null>(null);
const isInstalling = ref(false);
const removing = useAction();

const matches = computed(() => {
  const words = filter.value.toLowerCase().split(/\s+/);
  return (skills.value ?? []).filter(({ name, description, origin }) =>
    words.every((word) => `${name} ${description} ${origin}`.toLowerCase().includes(word)),
  );
});
const groups = computed(() => {
  const shown = matches.value.slice(0, limit.value);
  return skillSources
    .map((source) => ({ source, members: shown.filter((skill) => skill.source === source) }))
    .filter(({ members }) => members.length > 0);
});

/** An update gives an installed skill a new id, and its row stays. */
const keyOf = ({ id, name, installation }: Skill): string => (installation ? name : id);

async function remove({ name }: Skill): Promise<void> {
  await removing.run(() => connection.broker.call('skills.remove', { name }));
  await skills.reload();
}

watch(filter, () => (limit.value = ROWS_AT_ONCE));
// Skills are written in another program.
const { reload } = skills;
onWindowFocus(reload);

useCommands(() => [
  {
    id: 'skills.install',
    needs: 'configure',
    group: t('skills.title'),
    title: t('skills.installing.title'),
    run: () => (isInstalling.value = true),
  },
  { id: 'skills.reload', group: t('skills.title'), title: t('skills.reload'), run: reload },
]);
</script>

<template>
  <div class="stack" role="group" :aria-label="t('skills.title')">
    <p class="muted small">{{ t(projectId ? 'skills.projectHint' : 'skills.hint') }}</p>
    <div class="row">
      <input
        v-model="filter"
        type="search"
        class="input grow"
        :aria-label="t('skills.filter')"
        :placeholder="t('skills.filter')"
      />
      <UiButton :icon="RotateCw" :label="t('skills.reload')" :busy="skills.loading" @click="reload" />
      <UiButton :icon="Download" needs="configure" @click="isInstalling = true">{{ t('skills.fromSite') }}</UiButton>
    </div>
    <UiError v-if="removing.error" :error="removing.error" />
    <UiResource :of="skills">
      <section v-for="{ source, members } in groups" :key="source" class="stack tight source">
        <h2 class="caption">{{ t(`skills.sources.${source}`) }}</h2>
        <ul class="group" :aria-label="t(`skills.sources.${source}`)">
          <SkillRow
            v-for="skill in members"
            :key="keyOf(skill)"
            :skill
            :project-id
            :open="opened === keyOf(skill)"
            @update:open="opened = $event ? keyOf(skill) : null"
            @changed="reload"
            @remove="doomed = skill"
          />
        </ul>
      </section>
      <UiButton v-if="matches.length > limit" @click="limit += ROWS_AT_ONCE">
        {{ t('skills.showMore', { count: matches.length - limit }) }}
      </UiButton>
      <div v-if="!matches.length" class="group"><UiEmpty :icon="SearchX" :title="t('skills.noMatch')" /></div>
    </UiResource>
    <InstallDialog v-if="isInstalling" @installed="reload" @close="isInstalling = false" />
    <UiConfirm
      v-if="doomed"
      :title="t('skills.named.remove', { name: doomed.name })"
      :description="t('skills.removeHint')"
      :confirm-label="t('skills.remove')"
      @confirm="remove(doomed)"
      @close="doomed = null"
    />
  </div>
</template>

<style scoped>
.source {
  margin-top: 8px;
}
</style>
