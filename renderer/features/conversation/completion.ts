import { suggestNames, suggestPaths } from '@shared/api/mention-suggestions';
import { mentionAt, type OpenMention } from '@shared/domain/mentions';
import type { SlashTask } from '@shared/domain/slash-commands';
import type { ErrorData } from '@shared/errors';
import { computed, reactive, type Ref, ref, watch } from 'vue';
import { useFetched } from '../connection/fetched';
import { readPromptCommands } from '../mcp/prompts';
import type { Where } from '../search/store';
import { type Suggestion, suggestCommands, suggestKinds, suggestPrompts } from './suggestions';

export interface Completion {
  /** Null while the field has no focus, has a selection, or an input method composes. */
  caret: number | null;
  readonly isOpen: boolean;
  readonly isLoading: boolean;
  readonly error: ErrorData | null;
  readonly items: Suggestion[];
  readonly active: Suggestion | undefined;
  /** What the suggestions would replace. */
  readonly typed: { start: number; text: string } | null;
  move(by: number): void;
  dismiss(): void;
  /** Waits for the suggestions for what is typed now, where fast typing has overtaken them. */
  catchUp(): Promise<void>;
}

export function useCompletion(text: Ref<string>, where: Where, task: () => SlashTask | null): Completion {
  const caret = ref<number | null>(null);
  const dismissedAt = ref<number | null>(null);
  const command = computed(() =>
    caret.value === null ? undefined : /^\/([^\s/]*)$/.exec(text.value.slice(0, caret.value))?.[1]?.toLowerCase(),
  );
  const mention = computed((before?: OpenMention | null) => {
    const now = caret.value === null ? null : mentionAt(text.value, caret.value);
    return before && JSON.stringify(before) === JSON.stringify(now) ? before : now;
  });
  const typed = computed(() => {
    const start = command.value === undefined ? mention.value?.start : 0;
    return start === undefined ? null : { start, text: text.value.slice(start, caret.value ?? start) };
  });

  const paths = useFetched(
    async (broker) => (mention.value ? suggestPaths(broker, where, mention.value) : []),
    mention,
  );
  const names = useFetched(
    async (broker) => (mention.value ? suggestNames(broker, where, mention.value) : []),
    mention,
  );
  const isCommand = computed(() => command.value !== undefined);
  const prompts = useFetched(
    async (broker) => (isCommand.value ? readPromptCommands(broker, where.projectId) : []),
    isCommand,
  );
  const items = computed(() => {
    if (command.value !== undefined)
      return [...suggestCommands(command.value, task()), ...suggestPrompts(command.value, prompts.value ?? [])];
    return mention.value ? [...suggestKinds(mention.value), ...(paths.value ?? []), ...(names.value ?? [])] : [];
  });
  const index = ref(0);
  watch(typed, (now, before) => {
    if (now?.text !== before?.text) index.value = 0;
    if (now?.start !== dismissedAt.value) dismissedAt.value = null;
  });

  return reactive({
    caret,
    typed,
    items,
    isOpen: computed(() => {
      const hasNews = items.value.length > 0 || Boolean(mention.value?.kind);
      return typed.value !== null && typed.value.start !== dismissedAt.value && hasNews;
    }),
    isLoading: computed(() => mention.value !== null && (paths.loading || names.loading)),
    error: computed(() => paths.error ?? names.error),
    active: computed(() => items.value[Math.min(index.value, items.value.length - 1)]),
    move: (by: number) => void (index.value = (index.value + by + items.value.length) % (items.value.length || 1)),
    dismiss: () => void (dismissedAt.value = typed.value?.start ?? null),
    async catchUp() {
      if (command.value?.includes(':') && prompts.loading) await prompts.reload();
      if (!mention.value) return;
      if (paths.loading) await paths.reload();
      if (names.loading && !paths.value?.length) await names.reload();
    },
  });
}
