<script setup lang="ts">
import { type ContextPlace, readContextItem } from '@shared/api/context-paging';
import type { ContextItem } from '@shared/domain/context';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import { titleOf } from './wording';

const { place, item } = defineProps<{ place: ContextPlace; item: ContextItem }>();
const emit = defineEmits<{ close: [] }>();
const whole = useFetched((broker) => readContextItem(broker, { ...place, id: item.id }));
</script>

<template>
  <UiDialog :title="titleOf(item)" :description="t('context.itemText')" :width="820" @close="emit('close')">
    <UiResource v-slot="{ value }" :of="whole">
      <pre class="verbatim" tabindex="0">{{ value.text }}</pre>
    </UiResource>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('context.close') }}</UiButton>
    </template>
  </UiDialog>
</template>
