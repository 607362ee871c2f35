<script setup lang="ts">
import type { Permit } from '@shared/domain/permit';
import type { Project } from '@shared/domain/project';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import UiButton from '../../ui/UiButton.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import UiError from '../../ui/UiError.vue';
import PermitText from '../approvals/PermitText.vue';
import { useProjects } from '../projects/store';

const { project } = defineProps<{ project: Project }>();
const projects = useProjects();
const removing = useAction();
const keyOf = ({ action, subject, cwd }: Permit): string => JSON.stringify([action, subject, cwd]);

function remove(rule: Permit): Promise<boolean> {
  return removing.run(() =>
    projects.changeAccess(project.id, ({ rules }) => ({
      rules: rules.filter((other) => keyOf(other) !== keyOf(rule)),
    })),
  );
}
</script>

<template>
  <section class="stack" :aria-label="t('access.rules.title')">
    <div class="stack tight">
      <h2>{{ t('access.rules.title') }}</h2>
      <p class="muted small">{{ t('access.rules.reach') }}</p>
    </div>
    <UiError v-if="removing.error" :error="removing.error" />
    <ul v-if="project.access.rules.length" class="group">
      <li v-for="rule in project.access.rules" :key="keyOf(rule)" class="row">
        <PermitText class="grow" :permit="rule" />
        <UiButton needs="configure" @click="remove(rule)">{{ t('access.rules.remove') }}</UiButton>
      </li>
    </ul>
    <div v-else class="group"><UiEmpty :title="t('access.rules.none')" :hint="t('access.rules.noneHint')" /></div>
  </section>
</template>

<style scoped>
li {
  padding: 7px 14px;
}
</style>
