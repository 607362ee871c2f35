<script setup lang="ts">
import { type McpApprovalLevel, mcpApprovalLevels } from '@shared/domain/mcp-terms';
import { computed } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import UiSelect from '../../ui/UiSelect.vue';

defineProps<{ name: string; level: McpApprovalLevel }>();
const emit = defineEmits<{ choose: [level: McpApprovalLevel] }>();
const options = computed(() =>
  mcpApprovalLevels.map((value) => ({ value, label: t(`mcp.levels.${value}`), hint: t(`mcp.levelHints.${value}`) })),
);
</script>

<template>
  <div class="fixed small level">
    <UiSelect
      :model-value="level"
      :label="t('mcp.approvalOf', { name })"
      :options
      :disabled="!may('configure')"
      @update:model-value="emit('choose', $event)"
    />
  </div>
</template>

<style scoped>
.level {
  width: 132px;
}

.level :deep(.input) {
  min-height: var(--control-height);
  padding-block: 0;
}
</style>
