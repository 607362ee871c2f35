<script setup lang="ts">
import type { Claim } from '@shared/domain/brief';
import { Sparkles } from '@lucide/vue';
import { t } from '../../locales';
import FileLink from './FileLink.vue';

defineProps<{ claim: Claim }>();
</script>

<template>
  <li>
    <span v-if="claim.source === 'model'" role="img" :aria-label="t('brief.byModel')" :title="t('brief.byModel')">
      <Sparkles class="muted" />
    </span>
    <span v-if="claim.subject" class="medium">{{ claim.subject }}</span>
    <span v-if="claim.note" :class="{ muted: claim.subject }">
      {{ t(`brief.notes.${claim.note}`, { count: claim.count ?? 0 }) }}
    </span>
    <span v-if="claim.text">{{ claim.text }}</span>
    <FileLink :path="claim.path" :line="claim.line" />
  </li>
</template>

<style scoped>
li {
  overflow-wrap: anywhere;
}

span {
  margin-right: 7px;
}

svg {
  display: inline;
  width: 12px;
  height: 12px;
  vertical-align: -1px;
}
</style>
