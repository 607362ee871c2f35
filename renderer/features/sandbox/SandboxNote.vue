<script setup lang="ts">
import { ShieldCheck } from '@lucide/vue';
import type { SandboxStatus } from '@shared/domain/sandbox';
import { t } from '../../locales';
import UiCallout from '../../ui/UiCallout.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { useProjects } from '../projects/store';

const { projectId } = defineProps<{ projectId: string }>();
const projects = useProjects();
const status = useFetched(
  (broker) => broker.call('sandbox.status', { projectId }),
  () => projectId,
  () => projects.find(projectId)?.access,
);

function network({ offline, allowedDomains }: SandboxStatus): string {
  if (offline) return t('sandbox.network.none');
  if (allowedDomains.length === 0) return t('sandbox.network.approved');
  return t('sandbox.network.domains', { domains: allowedDomains.join(', ') });
}
</script>

<template>
  <UiResource v-slot="{ value }" :of="status">
    <p v-if="value.mechanism && value.level !== 'full-access'" class="note muted small">
      <ShieldCheck class="toned fixed" data-tone="success" />
      <span>
        {{ t(`sandbox.confined.${value.level}`, { mechanism: value.mechanism, image: value.image }) }}
        {{ network(value) }}
      </span>
    </p>
    <UiCallout v-else tone="warning">
      <strong>{{ t(value.level === 'container' ? 'sandbox.cannotRun' : 'sandbox.unconfined') }}</strong>
      <p>{{ t(`sandbox.problems.${value.problem?.kind ?? 'fullAccess'}`, { cause: value.problem?.cause ?? '' }) }}</p>
    </UiCallout>
  </UiResource>
</template>

<style scoped>
.note {
  display: flex;
  gap: 6px;
  overflow-wrap: anywhere;
}

.note > .lucide {
  margin-top: 1px;
}
</style>
