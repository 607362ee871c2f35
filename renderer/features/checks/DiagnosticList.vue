<script setup lang="ts">
import { describePlace } from '@shared/domain/check-wording';
import type { CheckResult, Diagnostic } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { CircleX, CornerDownRight, TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import type { RouteLocationRaw } from 'vue-router';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import UiResource from '../../ui/UiResource.vue';
import { useChangeView } from '../changes/store';
import { codeAddress } from '../code/address';
import { useFetched } from '../connection/fetched';

const { task, check, toCode, keep } = defineProps<{
  task: Task;
  check: CheckResult;
  /** Leads to the editor also where the diff has the file. */
  toCode?: boolean;
  keep?: (diagnostic: Diagnostic) => boolean;
}>();
defineSlots<{ actions?(props: { diagnostic: Diagnostic }): unknown }>();
const view = useChangeView();
const diagnostics = useFetched(
  (broker) => broker.call('checks.diagnostics', { taskId: task.id, runId: check.runId }),
  // The origins arrive once the baseline has run.
  () => `${task.id} ${check.runId} ${check.origins !== null}`,
);
const originTones = { new: 'danger', changed: 'warning', old: 'neutral' } as const;
const isInDiff = ({ path }: Diagnostic): boolean => !toCode && task.changes.some((change) => change.path === path);
const shown = computed(() => diagnostics.value?.filter((diagnostic) => keep?.(diagnostic) ?? true) ?? []);

function addressOf({ path, line, column }: Pick<Diagnostic, 'path' | 'line' | 'column'>): RouteLocationRaw {
  const where = { projectId: task.projectId, taskId: task.worktree ? task.id : undefined };
  return codeAddress(where, { path: path ?? '', line: line ?? undefined, column: column ?? undefined });
}
</script>

<template>
  <UiResource v-slot="{ value }" :of="diagnostics">
    <ul class="stack diagnostics">
      <li v-for="(diagnostic, index) in shown" :key="index">
        <div class="row heading">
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
          <RouterLink v-else-if="diagnostic.path" class="link code truncate" :to="addressOf(diagnostic)">
            {{ describePlace(diagnostic) }}
          </RouterLink>
          <span v-else-if="!diagnostic.test" class="muted">{{ t('problems.noPlace') }}</span>
          <code v-if="diagnostic.code" class="muted fixed">{{ diagnostic.code }}</code>
          <UiBadge v-if="diagnostic.origin" :tone="originTones[diagnostic.origin]">
            {{ t(`problems.origins.${diagnostic.origin}`) }}
          </UiBadge>
          <span v-if="$slots.actions" class="row fixed actions"><slot name="actions" :diagnostic /></span>
        </div>
        <p class="code muted verbatim message">{{ diagnostic.message }}</p>
        <div v-if="diagnostic.stack" class="code message" role="group" :aria-label="t('testRuns.stack')">
          <p v-for="(frame, depth) in diagnostic.stack" :key="depth" class="row frame">
            <CornerDownRight class="muted" />
            <RouterLink class="link truncate" :to="addressOf(frame)">{{ describePlace(frame) }}</RouterLink>
          </p>
        </div>
      </li>
      <li v-if="shown.length === 0 && value.length > 0" class="muted small">{{ t('testRuns.noMatch') }}</li>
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

.frame {
  gap: 4px;
}

.frame > .lucide {
  width: 12px;
}

.actions {
  --control-height: 22px;
  gap: 2px;
  margin-left: auto;
}
</style>
