<script setup lang="ts">
import UiResource from '../../ui/UiResource.vue';
import { useSettings } from '../settings/store';
import TerminalWorkspace from './TerminalWorkspace.vue';

defineProps<{ projectId: string; taskId?: string }>();
const settings = useSettings();
</script>

<template>
  <section class="fill">
    <UiResource v-slot="{ value }" :of="settings.saved">
      <TerminalWorkspace
        :key="`${projectId}/${taskId}`"
        :project-id
        :task-id
        :font-size="(settings.values ?? value).terminalFontSize"
        :scrollback="(settings.values ?? value).terminalScrollback"
      />
    </UiResource>
  </section>
</template>
