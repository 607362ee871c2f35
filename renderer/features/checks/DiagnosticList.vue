<script setup lang="ts">
import { describePlace } from '@shared/domain/check-wording';
import type { CheckResult, Diagnostic } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { CircleX, TriangleAlert } from '@lucide/vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiResource from '../../ui/UiResource.vue';
import { useChangeView } from '../changes/store';
import { useFetched } from '../connection/fetched';

const { task, check } = defineProps<{ task: Task; check: CheckResult }>();
const view = useChangeView();
const diagnostics = useFetched(
  (broker) => broker.call('checks.diagnostics', { taskId: task.id, runId: check.runId }),
  // The origins arrive once the baseline has run.
  () => `${task.id} ${check.runId} ${check.origins !== null}`,
);
const originTones = { new: 'danger', changed: 'warning', old: 'neutral' } as const;
const isInDiff = ({ path }: Diagnostic): boolean => task.changes.some((change) => change.path === path);
</script>

<template>
  <UiResource v-slot="{ value }" :of="diagnostics">
    <ul class="stack diagnostics">
      <li v-for="(diagnostic, index) in value" :key="index">
        <div class="row">
          <CircleX
            v-if="diagnostic.severity === 'error'"
            class="toned"
            data-tone="danger"
            :aria-label="t('problems.error')"
          />
          <TriangleAlert v-else class="toned" data-tone="warning" :aria-label="t('problems.warning')" />
          <span v-if="diagnostic.test" class="medium truncate" :title="diagnostic.test">{{ diagnostic.test }}</span>
          <button
            v-if="diagnostic.path && isInDiff(diagnostic)"
            class="link code truncate"
            @click="view.show({ path: diagnostic.path, line: diagnostic.line ?? undefined })"
          >
            {{ describePlace(diagnostic) }}
          </button>
          <code v-else-if="diagnostic.path" class="muted truncate">{{ describePlace(diagnostic) }}</code>
          <span v-else-if="!diagnostic.test" class="muted">{{ t('problems.noPlace') }}</span>
          <code v-if="diagnostic.code" class="muted fixed">{{ diagnostic.code }}</code>
          <UiBadge v-if="diagnostic.origin" :tone="originTones[diagnostic.origin]">
            {{ t(`problems.origins.${diagnostic.origin}`) }}
          </UiBadge>
        </div>
        <p class="code muted verbatim message">{{ diagnostic.message }}</p>
      </li>
      <li v-if="check.errors + check.warnings > value.length" class="muted small">
        {{ t('problems.more', { count: check.errors + check.warnings - value.length }) }}
      </li>
    </ul>
  </UiResource>
</template>

<style scoped>
.diagnostics,
.message {
  padding-left: 24px;
}
</style>
