<script setup lang="ts">
import { showInvisible } from '@shared/domain/approvals';
import type { Permit } from '@shared/domain/permit';
import { t } from '../../locales';

defineProps<{ permit: Permit }>();
</script>

<template>
  <span>
    {{ t(`permits.${permit.action}`) }} <code class="chip verbatim">{{ showInvisible(permit.subject) }}</code>
    <template v-if="permit.for"
      >{{ ' ' }}{{ t('permits.for') }} <code class="chip verbatim">{{ showInvisible(permit.for) }}</code></template
    >
    <template v-if="permit.cwd">
      {{ ` ${t('permits.cwd')} ` }}<code class="chip verbatim">{{ showInvisible(permit.cwd) }}</code>
    </template>
  </span>
</template>
