<script setup lang="ts">
import { formatCommand } from '@shared/domain/command-line';
import type { ProjectFacts } from '@shared/domain/project';
import { t } from '../../locales';
import { translate } from '../../locales/received';
import UiCallout from '../../ui/UiCallout.vue';

defineProps<{ facts: ProjectFacts }>();
</script>

<template>
  <dl class="facts">
    <dt>{{ t('projects.languages') }}</dt>
    <dd>
      {{ facts.languages.map(({ name }) => name).join(', ') || t('projects.noneFound') }}
      <span class="muted">· {{ t('common.files', { count: facts.fileCount }) }}</span>
    </dd>
    <dt>{{ t('projects.buildTools') }}</dt>
    <dd>{{ facts.buildTools.join(', ') || t('projects.noneFound') }}</dd>
    <dt>{{ t('checks.title') }}</dt>
    <dd class="row wrap">
      <code v-for="line in facts.checks.map(formatCommand)" :key="line" class="chip">{{ line }}</code>
      <template v-if="facts.checks.length === 0">{{ t('projects.noneFound') }}</template>
    </dd>
  </dl>
  <UiCallout v-if="facts.problems.length" tone="warning">
    <strong>{{ t('projects.problems') }}</strong>
    <p v-for="{ path, message } in facts.problems" :key="path">
      <code>{{ path }}</code>: {{ translate(message) }}
    </p>
  </UiCallout>
</template>
