<script setup lang="ts">
import { Search } from '@lucide/vue';
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle, VisuallyHidden } from 'reka-ui';
import { computed, ref, useId, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { isForInputMethod, steerList } from '../../ui/keys';
import { useStored } from '../../ui/stored';
import UiEmpty from '../../ui/UiEmpty.vue';
import { useProjects } from '../projects/store';
import { useTasks } from '../tasks/store';
import { showKeys } from './keys';
import { findCommands } from './matching';
import { pageButtons } from './page-buttons';
import { type Command, commands } from './registry';
import { useShortcuts } from './store';

const RESULTS_SHOWN = 100;
const RECENT_KEPT = 6;

const [shortcuts, projects, tasks, router] = [useShortcuts(), useProjects(), useTasks(), useRouter()];
const id = useId();
const list = useTemplateRef('list');
const typed = ref('');
const selected = ref(0);
const recent = useStored<string[]>('palette.recent', []);
const buttons = pageButtons(shortcuts.chosen);
let picked: Command | undefined;

function leadTo(address: string, group: string, title: string): Command {
  return { id: address, group, title, run: () => router.push(address) };
}

const offered = computed(() => [
  ...commands.value.filter((command) => command.id !== 'window.palette'),
  ...buttons,
  ...(projects.list.value ?? []).map((project) =>
    leadTo(`/projects/${project.id}`, t('palette.project'), project.name),
  ),
  ...tasks.newestFirst.map((task) => leadTo(`/tasks/${task.id}`, t('palette.task'), task.title)),
]);
const found = computed(() => findCommands(offered.value, typed.value, recent.value).slice(0, RESULTS_SHOWN));

function pick(command: Command | undefined): void {
  if (!command) return;
  recent.value = [...new Set([command.id, ...recent.value])].slice(0, RECENT_KEPT);
  picked = command;
  shortcuts.dialog = null;
}

/** The focus must be back where it was before a command moves it on. */
function runPicked(): void {
  const command = picked;
  if (command) setTimeout(() => shortcuts.run(command));
}

function onKey(event: KeyboardEvent): void {
  // An Escape that only ends a composition must not reach the dialog.
  if (isForInputMethod(event)) return event.stopPropagation();
  steerList(event, {
    at: selected.value,
    length: found.value.length,
    select: (index) => (selected.value = index),
    enter: () => pick(found.value[selected.value]),
  });
}

watch(typed, () => (selected.value = 0));
watch(selected, (index) => list.value?.children[index]?.scrollIntoView({ block: 'nearest' }), { flush: 'post' });
</script>

<template>
  <DialogRoot open @update:open="shortcuts.dialog = null">
    <DialogPortal>
      <DialogOverlay class="dialog-scrim palette-scrim">
        <DialogContent class="dialog palette" :aria-describedby="undefined" @close-auto-focus="runPicked">
          <VisuallyHidden as-child>
            <DialogTitle>{{ t('palette.title') }}</DialogTitle>
          </VisuallyHidden>
          <div class="row bar">
            <Search class="muted" />
            <input
              v-model="typed"
              class="grow"
              role="combobox"
              spellcheck="false"
              autocomplete="off"
              :aria-expanded="found.length > 0"
              :aria-controls="id"
              :aria-activedescendant="found.length > 0 ? `${id}-${selected}` : undefined"
              :aria-label="t('palette.title')"
              :placeholder="t('palette.placeholder')"
              @keydown="onKey"
            />
          </div>
          <ul v-if="found.length" :id ref="list" class="scroll" role="listbox" :aria-label="t('palette.title')">
            <li
              v-for="(command, index) in found"
              :id="`${id}-${index}`"
              :key="command.id"
              class="row item"
              role="option"
              :aria-selected="index === selected"
              @click="pick(command)"
            >
              <span class="truncate">{{ command.title }}</span>
              <span class="grow truncate muted small">{{ command.group }}</span>
              <kbd v-if="shortcuts.keysFor(command)">{{ showKeys(shortcuts.keysFor(command)) }}</kbd>
            </li>
          </ul>
          <UiEmpty v-else :title="t('palette.none')" />
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.dialog-scrim.palette-scrim {
  align-items: flex-start;
  padding-top: 12vh;
}

.palette {
  width: 600px;

  & input {
    height: 100%;
    outline: none;
  }

  & > ul {
    flex: auto;
    max-height: min(412px, 60vh);
    scroll-padding: 6px;
    padding: 6px;
  }

  & li {
    height: 32px;
    padding-inline: 10px;
    cursor: pointer;
  }

  & li[aria-selected='true'] {
    background: var(--selected);
  }

  & li > .grow {
    min-width: 48px;
  }
}
</style>
