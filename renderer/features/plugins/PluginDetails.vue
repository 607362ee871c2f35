<script setup lang="ts">
import UiResource from '../../ui/UiResource.vue';
import { useFetched } from '../connection/fetched';
import PluginFacts from './PluginFacts.vue';

const { name, projectId } = defineProps<{ name: string; projectId?: string }>();
const plugin = useFetched((broker) => broker.call('plugins.get', { name, projectId }));
</script>

<template>
  <div class="details">
    <UiResource v-slot="{ value }" :of="plugin"><PluginFacts :plugin="value" /></UiResource>
  </div>
</template>

<style scoped>
.details {
  padding: 0 12px 12px 36px;
}
</style>
