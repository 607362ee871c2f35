<script setup lang="ts">
import type { Figures } from '@shared/domain/group-standing';
import { computed } from 'vue';
import { t } from '../../locales';
import { severityTones } from '../../ui/tone';

const { findings } = defineProps<{ findings: Figures['findings'] }>();
const found = computed(() => (['critical', 'high', 'medium', 'low'] as const).filter((level) => findings?.[level]));
</script>

<template>
  <span v-if="!findings" class="muted">{{ t('groups.figures.unreviewed') }}</span>
  <span v-else-if="found.length === 0">{{ t('review.findings', { count: 0 }) }}</span>
  <span v-for="level in found" :key="level" class="toned" :data-tone="severityTones[level]">
    {{ t(`groups.figures.${level}`, { count: findings?.[level] ?? 0 }) }}
  </span>
</template>
