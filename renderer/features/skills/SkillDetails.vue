<script setup lang="ts">
import type { Skill } from '@shared/domain/skill';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiCallout from '../../ui/UiCallout.vue';
import SkillText from './SkillText.vue';

defineProps<{ skill: Skill; projectId?: string }>();
</script>

<template>
  <div class="stack">
    <p v-if="skill.description" class="verbatim">{{ skill.description }}</p>
    <UiCallout v-if="skill.problem" :tone="skill.state === 'broken' ? 'danger' : 'neutral'">
      {{ translate(skill.problem) }}
    </UiCallout>
    <UiCallout v-if="skill.warnings.length" tone="warning">
      <p v-for="warning in skill.warnings" :key="warning">{{ translate(warning) }}</p>
    </UiCallout>
    <p v-if="skill.onRequest" class="muted small">{{ t('skills.onRequestHint') }}</p>
    <dl v-if="skill.origin" class="facts">
      <dt>{{ t('skills.origin') }}</dt>
      <dd class="code verbatim">{{ skill.origin }}</dd>
      <template v-if="skill.installation">
        <dt>{{ t('skills.digest') }}</dt>
        <dd class="code verbatim">{{ skill.installation.digest }}</dd>
      </template>
    </dl>
    <SkillText v-if="skill.state !== 'broken'" :id="skill.id" :key="skill.id" :project-id />
  </div>
</template>
