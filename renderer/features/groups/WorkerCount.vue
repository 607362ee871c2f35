<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../../locales';
import UiSelect from '../../ui/UiSelect.vue';

const { most } = defineProps<{ most: number }>();
const workers = defineModel<number>({ required: true });
const options = computed(() =>
  Array.from({ length: most }, (_, index) => ({ value: String(index + 1), label: String(index + 1) })),
);
</script>

<template>
  <div class="row">
    <span>{{ t('groups.workers') }}</span>
    <div class="count">
      <UiSelect
        :model-value="String(Math.min(workers, most))"
        :label="t('groups.workers')"
        :options
        @update:model-value="workers = Number($event)"
      />
    </div>
  </div>
</template>

<style scoped>
.count {
  width: 64px;
}
</style>
