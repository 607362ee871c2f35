<script setup lang="ts">
import { X } from '@lucide/vue';
import { VisuallyHidden } from 'reka-ui';
import { computed, onUnmounted, ref, watch } from 'vue';
import { t } from '../../locales';
import UiButton from '../../ui/UiButton.vue';
import { keysOf, showKeys } from './keys';
import { type Command, commands } from './registry';
import { useShortcuts } from './store';

/** `more` are listed beside the registered commands. */
const { more = [] } = defineProps<{ more?: Command[] }>();
const shortcuts = useShortcuts();
const listed = computed(() => [...commands.value, ...more]);
const groups = computed(() =>
  [...new Set(listed.value.map(({ group }) => group))].map((name) => ({
    name,
    members: listed.value.filter(({ group }) => group === name),
  })),
);
/** The command that waits for its new keys. */
const recording = ref<string | null>(null);
watch(recording, (id) => (shortcuts.isRecording = id !== null), { flush: 'sync' });
onUnmounted(() => (shortcuts.isRecording = false));

function record(event: KeyboardEvent, command: Command): void {
  if (recording.value !== command.id || event.key === 'Tab') return;
  event.preventDefault();
  event.stopPropagation();
  const keys = keysOf(event);
  if (keys) shortcuts.assign(command, keys);
  if (keys || event.key === 'Escape') recording.value = null;
}
</script>

<template>
  <div class="stack">
    <div class="row">
      <p class="grow muted small">{{ t('shortcuts.hint') }}</p>
      <UiButton :disabled="Object.keys(shortcuts.chosen).length === 0" @click="shortcuts.chosen = {}">
        {{ t('shortcuts.reset') }}
      </UiButton>
    </div>
    <section v-for="{ name, members } in groups" :key="name" class="stack tight">
      <h3 class="caption">{{ name }}</h3>
      <ul class="group">
        <li v-for="command in members" :key="command.id" class="row">
          <span class="grow truncate">{{ command.title }}</span>
          <UiButton
            variant="quiet"
            :aria-pressed="recording === command.id"
            @click="recording = command.id"
            @keydown="record($event, command)"
            @blur="recording = null"
          >
            <VisuallyHidden>{{ t('shortcuts.change', { title: command.title }) }}</VisuallyHidden>
            <template v-if="recording === command.id">{{ t('shortcuts.press') }}</template>
            <kbd v-else-if="shortcuts.keysFor(command)">{{ showKeys(shortcuts.keysFor(command)) }}</kbd>
            <span v-else class="small">{{ t('shortcuts.add') }}</span>
          </UiButton>
          <UiButton
            variant="quiet"
            :class="{ unseen: !shortcuts.keysFor(command) }"
            :icon="X"
            :label="t('shortcuts.remove', { title: command.title })"
            @click="shortcuts.assign(command, '')"
          />
        </li>
      </ul>
    </section>
  </div>
</template>

<style scoped>
li {
  position: relative;
  gap: 2px;
  padding: 2px 4px 2px 12px;
}

.unseen {
  visibility: hidden;
}
</style>
