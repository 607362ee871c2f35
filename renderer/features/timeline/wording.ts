import type { TaskEvent } from '@shared/domain/events';
import type { RowKind, TimelineRow } from '@shared/domain/timeline-rows';
import type { TimeShare } from '@shared/domain/timeline-totals';
import { locale, messages } from '../../locales';
import { translate, translateNotice } from '../../locales/received';
import type { Tone } from '../../ui/tone';

export const shareTones: Record<TimeShare, Tone> = {
  model: 'accent',
  tool: 'success',
  command: 'warning',
  other: 'neutral',
};

export const toneOfKind = (kind: RowKind): Tone => (shareTones as Partial<Record<string, Tone>>)[kind] ?? 'neutral';

/** A model can name any tool, so a name may have no words. */
function wordFor(words: Record<string, string>, name: string): string {
  return (Object.hasOwn(words, name) && words[name]) || name;
}

/** Not through `t`, which is too slow to search tens of thousands of rows by. */
export function titleOf({ event, request }: TimelineRow): string {
  const words = messages[locale.value];
  if (!event) return wordFor(words.purposes, request?.purpose ?? '');
  if (event.type === 'status-changed') return words.statuses[event.to];
  if (event.type === 'notice') return wordFor(words.notices, event.notice);
  if (event.type === 'assistant-message') return words.purposes[event.role];
  if (event.type === 'command-started' && event.purpose) return words.checks.purposes[event.purpose];
  if (event.type === 'command-started' && event.check) return words.timeline.check;
  return 'tool' in event ? wordFor(words.tools, event.tool) : wordFor(words.timeline.events, event.type);
}

/** Of these events, the text is ForgePilot's own. Of the others it is a user's, a model's or a command's. */
export function translateOwn(event: TaskEvent | null | undefined, text: string): string {
  if (event?.type === 'notice') return translateNotice(event.notice, text);
  const isOwn = ['failed', 'interrupted', 'command-finished', 'model-switched'].includes(event?.type ?? '');
  return isOwn ? translate(text) : text;
}
