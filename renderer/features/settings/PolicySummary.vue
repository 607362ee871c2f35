<script setup lang="ts">
import { t } from '../../locales';
import { formatDollars } from '../../locales/format';
import UiBadge from '../../ui/UiBadge.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';

const overview = useFetched((broker) => broker.call('policy.get', {}));
const capOf = (amount: number | null): string => (amount === null ? t('policy.noCap') : formatDollars(amount));
</script>

<template>
  <UiResource v-slot="{ value: { identity, policy, layers, spentTodayUsd } }" :of="overview">
    <div class="group">
      <dl class="facts">
        <dt>{{ t('policy.you') }}</dt>
        <dd>{{ t('policy.identity', { ...identity }) }}</dd>
        <dt>{{ t('policy.allowed') }}</dt>
        <dd class="row wrap">
          <UiBadge v-for="ability in policy.roles[identity.role].allow" :key="ability">
            {{ t(`policy.abilities.${ability}`) }}
          </UiBadge>
        </dd>
        <dt>{{ t('policy.taskCap') }}</dt>
        <dd>{{ capOf(policy.roles[identity.role].maxCostUsd) }}</dd>
        <dt>{{ t('policy.budget') }}</dt>
        <dd>
          {{ t('policy.spent', { budget: capOf(policy.tenantDailyBudgetUsd), spent: formatDollars(spentTodayUsd) }) }}
        </dd>
        <template v-for="list in ['denyShell', 'denyPaths', 'denyDomains'] as const" :key="list">
          <dt>{{ t(`policy.${list}`) }}</dt>
          <dd class="row wrap">
            <code v-for="entry in policy[list]" :key="entry" class="chip">{{ entry }}</code>
            <span v-if="!policy[list]?.length" class="muted">{{ t('common.none') }}</span>
          </dd>
        </template>
        <dt>{{ t('policy.layers') }}</dt>
        <dd>
          <p v-for="{ name, source, present } in layers" :key="name" class="verbatim" :class="{ muted: !present }">
            <span class="code">{{ source }}</span> · {{ t(present ? 'policy.present' : 'policy.absent') }}
          </p>
        </dd>
      </dl>
    </div>
  </UiResource>
</template>

<style scoped>
.facts {
  grid-template-columns: 128px minmax(0, 1fr);
  padding: 11px 14px;
}
</style>
