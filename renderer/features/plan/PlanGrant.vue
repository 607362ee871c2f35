<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { Permit } from '@shared/domain/permit';
import type { Grant } from '@shared/domain/plan';
import type { Project } from '@shared/domain/project';
import type { Task } from '@shared/domain/task';
import { computed } from 'vue';
import { RouterLink } from 'vue-router';
import { t } from '../../locales';
import PermitText from '../approvals/PermitText.vue';
import LinkedText from '../conversation/LinkedText.vue';

/** `project` is given while the plan waits. Its present settings say nothing about an earlier decision. */
const { task, grant, project, inPlace } = defineProps<{
  task: Task;
  grant: Grant;
  project?: Project;
  inPlace?: boolean;
  canTick?: boolean;
}>();
const permits = defineModel<Permit[]>('permits', { required: true });

const rows = computed(() => {
  const { files, commands, refused, forbiddenFiles, forbiddenCommands } = grant;
  const setup = project?.setupCommand && !inPlace ? [project.setupCommand] : [];
  const lists = { files, commands, checks: task.checkCommands, setup, refused, forbiddenFiles, forbiddenCommands };
  return (Object.entries(lists) as [keyof typeof lists, string[]][]).filter(
    ([name, items]) => items.length > 0 || name === 'files',
  );
});
const ruleCount = computed(() => (project && task.approval !== 'strict' ? project.access.rules.length : 0));
</script>

<template>
  <section class="stack grant" :aria-label="t('plan.grant')">
    <h4 class="small">{{ t('plan.grant') }}</h4>
    <p class="small">{{ t(`plan.modes.${task.approval}`) }}</p>
    <dl class="facts">
      <template v-for="[name, items] in rows" :key="name">
        <dt>{{ t(`plan.granted.${name}`) }}</dt>
        <dd class="row wrap">
          <code v-for="item in items" :key="item" class="chip verbatim" :class="name"
            ><LinkedText v-if="name === 'files'" :text="item" is-path /><template v-else>{{
              showInvisible(item)
            }}</template></code
          >
          <span v-if="items.length === 0" class="muted">{{ t('common.none') }}</span>
        </dd>
      </template>
      <template v-if="ruleCount > 0">
        <dt>{{ t('plan.granted.rules') }}</dt>
        <dd>
          <RouterLink class="link" :to="`/access/${task.projectId}`">{{
            t('plan.rules', { count: ruleCount })
          }}</RouterLink>
        </dd>
      </template>
      <template v-if="grant.highRisk.length > 0">
        <dt class="toned" data-tone="danger">{{ t('risks.high') }}</dt>
        <dd class="stack tight">
          <label v-for="(permit, index) in grant.highRisk" :key="index" class="row">
            <input v-model="permits" type="checkbox" :value="permit" :disabled="!canTick" />
            <PermitText :permit />
          </label>
          <p class="muted small">{{ t('plan.highRiskHint') }}</p>
        </dd>
      </template>
    </dl>
    <slot />
  </section>
</template>

<style scoped>
.grant {
  gap: 8px;
  padding: 9px 12px;
  border-radius: 8px;
  background: var(--sunken);
}

.facts {
  grid-template-columns: 92px minmax(0, 1fr);
}

.toned {
  color: var(--tone);
}

.refused,
.forbiddenFiles,
.forbiddenCommands {
  background: color-mix(in srgb, var(--danger) 12%, transparent);
}
</style>
