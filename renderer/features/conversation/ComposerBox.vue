<script setup lang="ts">
import { parseSlash, slashCommands, type SlashTask } from '@shared/domain/slash-commands';
import { AtSign, Paperclip, Slash } from '@lucide/vue';
import { computed, nextTick, ref, shallowRef, useId, useTemplateRef } from 'vue';
import { t } from '../../locales';
import { isForInputMethod } from '../../ui/keys';
import UiButton from '../../ui/UiButton.vue';
import UiFileInput from '../../ui/UiFileInput.vue';
import { useCommands } from '../commands/registry';
import LibraryDialog from '../mcp/LibraryDialog.vue';
import type { PromptCommand } from '../mcp/prompts';
import FileChips from '../modes/FileChips.vue';
import type { PickedFile } from '../modes/files';
import type { Where } from '../search/store';
import { useCompletion } from './completion';
import ReferenceChips from './ReferenceChips.vue';
import SuggestionList from './SuggestionList.vue';
import { describeCommand, type Suggestion } from './suggestions';

/** Without a task it is a page's main field: taller, with its suggestions below it. */
const { where, task = null } = defineProps<{
  where: Where;
  task?: SlashTask | null;
  label: string;
  placeholder: string;
}>();
const text = defineModel<string>({ required: true });
const files = defineModel<PickedFile[]>('files', { required: true });
const emit = defineEmits<{ submit: []; picked: [files: File[]] }>();

const [field, picker] = [useTemplateRef('field'), useTemplateRef('picker')];
const listId = useId();
const completion = useCompletion(text, where, () => task);
const isDropping = ref(false);
/** `end` is where its name ends in the text. */
const prompting = shallowRef<(PromptCommand & { end: number }) | null>(null);
const help = computed(() => {
  const slash = parseSlash(text.value);
  return slash && describeCommand(slash.command, task);
});
const hasOptions = computed(() => completion.isOpen && completion.active !== undefined);

function followCaret(event?: Event): void {
  const { selectionStart, selectionEnd } = field.value ?? {};
  const isAway = event?.type === 'blur' || (event as InputEvent | undefined)?.isComposing;
  completion.caret = !isAway && selectionStart === selectionEnd ? (selectionEnd ?? null) : null;
}

async function replace(start: number, end: number, inserted: string): Promise<void> {
  text.value = text.value.slice(0, start) + inserted + text.value.slice(end);
  await nextTick();
  field.value?.focus();
  field.value?.setSelectionRange(start + inserted.length, start + inserted.length);
  followCaret();
}

function insertPrompt(end: number, inserted: string): void {
  prompting.value = null;
  void replace(0, end, inserted);
}

function choose({ text: chosen, prompt }: Suggestion): void {
  if (!completion.typed) return;
  const { start, text: typed } = completion.typed;
  const end = start + typed.length;
  if (prompt) return void (prompting.value = { ...prompt, end });
  const rest = /^[\w./-]* ?/.exec(text.value.slice(end))?.[0] ?? '';
  void replace(start, end + rest.length, chosen.endsWith(':') ? chosen : `${chosen} `);
}

function beginMention(): void {
  const { selectionStart: start = 0, selectionEnd: end = 0 } = field.value ?? {};
  void replace(start, end, /\S/.test(text.value[start - 1] ?? '') ? ' @' : '@');
}

/** What is written already becomes the command's argument. */
function beginCommand(command = ''): void {
  const present = parseSlash(text.value) ? (/^\s*\S+ ?/.exec(text.value)?.[0].length ?? 0) : 0;
  if (command) return void replace(0, present, `/${command} `);
  if (text.value.length > present) text.value = `${text.value.slice(0, present)} ${text.value.slice(present)}`;
  void nextTick(() => replace(0, present, '/'));
}

/** Enter sends where there is nothing left to complete. */
async function onEnter(): Promise<void> {
  const before = text.value;
  if (completion.isOpen) await completion.catchUp();
  if (text.value !== before) return;
  const { isOpen, active, typed } = completion;
  if (isOpen && active && (active.prompt || active.text !== typed?.text || active.text.endsWith(':'))) choose(active);
  else emit('submit');
}

function actionFor({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
  if (shiftKey) return;
  if (key === 'Enter') return onEnter;
  if (key === 'Escape' && completion.isOpen) return completion.dismiss;
  if (key === 'Tab' && (hasOptions.value || completion.isLoading))
    return () => completion.catchUp().then(() => completion.active && choose(completion.active));
  if (hasOptions.value && (key === 'ArrowDown' || key === 'ArrowUp'))
    return () => completion.move(key === 'ArrowDown' ? 1 : -1);
}

function onKey(event: KeyboardEvent): void {
  const act = isForInputMethod(event) ? undefined : actionFor(event);
  if (!act) return;
  event.preventDefault();
  event.stopPropagation();
  void act();
}

/** Text is pasted and dropped as usual, also where a picture of it comes along, as from a spreadsheet. */
function onTransfer(event: Event, transfer: DataTransfer | null): void {
  isDropping.value = false;
  const given = [...(transfer?.files ?? [])];
  const isText = event.type === 'paste' && transfer?.types.includes('text/html') && transfer.getData('text/plain');
  if (given.length === 0 || isText) return;
  event.preventDefault();
  event.stopPropagation();
  emit('picked', given);
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  event.stopPropagation();
  isDropping.value = true;
}

useCommands(() => {
  const group = t('conversation.label');
  return [
    { id: 'conversation.write', group, title: t('references.write'), keys: 'Mod+I', run: () => field.value?.focus() },
    { id: 'conversation.mention', group, title: t('references.mention'), run: beginMention },
    { id: 'conversation.attach', group, title: t('inputs.attach'), run: () => picker.value?.open() },
    ...slashCommands.map((command) => {
      const { label, hint } = describeCommand(command, task);
      return { id: `conversation.${command}`, group, title: `${label}: ${hint}`, run: () => beginCommand(command) };
    }),
  ];
});
defineExpose({ focus: () => field.value?.focus(), onTransfer });
</script>

<template>
  <div
    class="composer box"
    :class="{ main: !task, dropping: isDropping }"
    @paste="onTransfer($event, $event.clipboardData)"
    @dragover="onDrag"
    @dragleave="isDropping = false"
    @drop="onTransfer($event, $event.dataTransfer)"
  >
    <div class="field">
      <textarea
        ref="field"
        v-model="text"
        rows="1"
        :aria-label="label"
        :placeholder
        aria-autocomplete="list"
        :aria-controls="hasOptions ? listId : undefined"
        :aria-activedescendant="hasOptions ? `${listId}-${completion.items.indexOf(completion.active!)}` : undefined"
        @keydown="onKey"
        @input="followCaret"
        @keyup="followCaret"
        @click="followCaret"
        @blur="followCaret"
      />
      <SuggestionList v-if="completion.isOpen" :id="listId" class="list" :completion @choose="choose" />
    </div>
    <p v-if="help" class="muted small carried">
      <code>{{ help.label }} {{ help.usage }}</code> {{ help.hint }}
    </p>
    <LibraryDialog
      v-if="prompting"
      :named="prompting.named"
      :item="prompting.item"
      inserts
      @insert="insertPrompt(prompting.end, $event)"
      @close="prompting = null"
    />
    <ReferenceChips :where class="carried" />
    <FileChips v-model="files" class="carried" />
    <div class="row tools">
      <div class="row wrap grow options">
        <UiButton variant="quiet" :icon="AtSign" :label="t('references.mention')" @click="beginMention" />
        <UiButton variant="quiet" :icon="Slash" class="slash" :label="t('slash.label')" @click="beginCommand()" />
        <UiButton variant="quiet" :icon="Paperclip" :label="t('inputs.attach')" @click="picker?.open()" />
        <UiFileInput ref="picker" multiple @picked="emit('picked', $event)" />
        <slot name="options" />
      </div>
      <slot />
    </div>
  </div>
</template>

<style scoped>
.box {
  position: relative;
}

.dropping {
  border-color: var(--accent);
  border-style: dashed;
}

textarea {
  display: block;
  width: 100%;
  max-height: 36vh;
  padding: 9px 12px 3px;
  resize: none;
  field-sizing: content;
  scrollbar-width: thin;
}

.main textarea {
  min-height: 96px;
  padding: 12px 14px;
  font-size: 14px;
}

.list {
  bottom: calc(100% + 6px);
}

.main .list {
  inset-block: calc(100% + 6px) auto;
}

.carried {
  gap: 4px;
  max-height: 104px;
  padding: 2px 12px;
  overflow-y: auto;
}

.carried code {
  margin-right: 4px;
  color: var(--accent);
}

.tools {
  align-items: flex-end;
  padding: 2px 6px 6px;
}

.slash :deep(svg) {
  scale: 0.55 0.9;
  stroke-width: 2.8;
}

.options {
  gap: 0;
}
</style>
