<script setup lang="ts">
import UiResource from '../../ui/UiResource.vue';
import { useFetchedGroups } from './fetched-groups';
import GroupView from './GroupView.vue';

const { groupId } = defineProps<{ groupId: string }>();
// The address may hold only a prefix of the id.
const fetched = useFetchedGroups(
  ({ group }) => Boolean(group?.id.startsWith(groupId)),
  (broker) => broker.call('groups.get', { groupId }),
);
</script>

<template>
  <UiResource v-slot="{ value: group }" :of="fetched"><GroupView :key="group.id" :group /></UiResource>
</template>
