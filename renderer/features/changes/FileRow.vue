<script setup lang="ts">
import type { Change } from '@shared/domain/changes';
import { CircleCheck, CircleMinus, CircleX, FileMinus, FilePen, FilePlus, FileSymlink } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../../locales';
import UiBadge from '../../ui/UiBadge.vue';
import type { Choices } from './choices';
import LineCounts from './LineCounts.vue';

const { change, choices } = defineProps<{ change: Change; choices: Choices }>();
const acceptance = computed(() => choices.acceptanceOf(change));
const state = computed(() => t(`choices.states.${choices.tense}.${acceptance.value}`));
/** Every file starts out accepted, so that state gets a mark and no words. */
const isPlain = computed(() => acceptance.value === 'accepted' && choices.tense === 'toApply');

const icons = { create: FilePlus, modify: FilePen, delete: FileMinus, rename: FileSymlink };
const tones = { create: 'success', modify: 'neutral', delete: 'danger', rename: 'accent' };
const marks = {
  accepted: { icon: CircleCheck, tone: 'success' },
  partly: { icon: CircleMinus, tone: 'warning' },
  rejected: { icon: CircleX, tone: 'neutral' },
};
</script>

<template>
  <button class="row item" :title="change.path">
    <component
      :is="icons[change.operation]"
      class="toned"
      :data-tone="tones[change.operation]"
      :role="change.operation === 'modify' ? 'img' : undefined"
      :aria-label="change.operation === 'modify' ? t('file.modified') : undefined"
    />
    <span class="truncate path" :class="acceptance"
      ><span v-if="change.from" class="muted">{{ change.from }} → </span>{{ change.path }}</span
    >
    <span class="row grow flags">
      <UiBadge v-if="change.testFlag" tone="warning">{{ t(`file.testFlags.${change.testFlag}.label`) }}</UiBadge>
      <UiBadge v-if="change.editedByHand">{{ t('file.editedByHand') }}</UiBadge>
    </span>
    <span v-if="change.operation !== 'modify'" class="muted small fixed">
      {{ t(`changes.operations.${change.operation}`) }}
    </span>
    <span v-if="change.binary" class="muted small fixed">{{ t('changes.binary') }}</span>
    <LineCounts v-else :additions="change.additions" :deletions="change.deletions" />
    <span v-if="!isPlain || choices.offered" class="row fixed small muted state" :title="state">
      <template v-if="!isPlain">{{ state }}</template>
      <component
        :is="marks[acceptance].icon"
        class="toned"
        :data-tone="marks[acceptance].tone"
        :role="isPlain ? 'img' : undefined"
        :aria-label="isPlain ? state : undefined"
      />
    </span>
  </button>
</template>

<style scoped>
.path {
  min-width: 48px;
}

.rejected {
  color: var(--text-muted);
}

.flags {
  flex: 1 1 auto;
  gap: 4px;
  overflow: hidden;
}

.state {
  gap: 5px;
}
</style>
