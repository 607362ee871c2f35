import type { RequestEntry } from '@shared/api/context';
import { describeMessage, type WholeContext } from '@shared/api/context-paging';
import { budgetGroups, type ContextItem, type ItemState } from '@shared/domain/context';
import { clipEnd } from '@shared/domain/clip';
import type { SentRequest } from '@shared/domain/conversation';
import { bold, count, dim, lines, localTime, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { amount } from './models';

const MAX_CELL_LENGTH = 44;
const NARROW_COLUMNS = 4;

const stateWords: Record<ItemState, string> = {
  sent: 'sent',
  clipped: 'cut short',
  summarised: 'summarised',
  cleared: 'cleared',
  leftOut: 'left out',
  removed: 'removed',
};

const cell = (text: string): string => clipEnd(oneLine(text), MAX_CELL_LENGTH);

function stateOf({ state, pinned, fixed }: ContextItem): string {
  if (pinned) return 'pinned';
  return fixed && state === 'sent' ? 'always' : stateWords[state];
}

function tokensOf({ tokens, wholeTokens }: ContextItem): string {
  return tokens === wholeTokens ? amount(tokens) : `${amount(tokens)} of ${amount(wholeTokens)}`;
}

/** `narrow` leaves out the score and what follows it, so that a row fits on a screen. */
export function describeContext(view: WholeContext | null, { narrow = false } = {}): string {
  if (!view) return t`The task has not asked a model yet.`;
  const { thread, threads, window, tokens, cap, compactions, items } = view;
  const used = budgetGroups.reduce((sum, group) => sum + tokens[group], 0);
  const notes = [cap && t`capped at ${amount(cap)}`, compactions > 0 && count(compactions, 'compaction')].filter(
    Boolean,
  );
  const others = threads.filter((other) => other !== thread);
  const rows = items.map((item) => [
    oneLine(item.id),
    item.source,
    tokensOf(item),
    t(stateOf(item)),
    item.score?.toFixed(2) ?? '',
    item.title === item.id ? '' : cell(item.title),
    dim(cell(item.reason)),
  ]);
  return paragraphs(
    lines(
      [bold(t`Next request in "${thread}": about ${amount(used)} of ${amount(window)} tokens`), ...notes].join(', '),
      dim(budgetGroups.map((group) => `${t(group)} ${amount(tokens[group])}`).join(' · ')),
      used > window && yellow(t`What is always sent or pinned leaves the reply less room than usual.`),
    ),
    table(
      [['ITEM', 'SOURCE', 'TOKENS', 'STATE', 'SCORE', 'TITLE', 'REASON'].map((name) => dim(t(name))), ...rows].map(
        (row) => (narrow ? row.slice(0, NARROW_COLUMNS) : row),
      ),
    ),
    others.length > 0 && dim(t`Other conversations, for --thread: ${others.join(', ')}`),
  );
}

export function describeItem(item: ContextItem): string {
  return `${oneLine(item.title)}: ${stateOf(item)}, ${tokensOf(item)} tokens, from the next request on.`;
}

export function describeRequests(requests: RequestEntry[]): string {
  if (requests.length === 0) return 'The task has no request on record.';
  const rows = requests.map(({ number, startedAt, thread, model, inputTokens, errorCode }) => [
    String(number),
    localTime(startedAt),
    thread,
    oneLine(model),
    errorCode ?? amount(inputTokens ?? 0),
  ]);
  return table([['REQUEST', 'TIME', 'CONVERSATION', 'MODEL', 'TOKENS'].map(dim), ...rows]);
}

export function describeSent({ request, system, tools, messages }: SentRequest & { request: RequestEntry }): string {
  const block = (heading: string, text: string): string => `${bold(`── ${heading}`)}\n${text.trimEnd()}`;
  return paragraphs(
    `Request ${request.number} of the ${request.role}, to ${oneLine(request.model)} at ${localTime(request.startedAt)}`,
    block('system', system),
    block('tools', lines(...tools.map(({ name }) => name), dim('--json has their descriptions and parameters.'))),
    ...messages.map((message) =>
      block(message.kind === 'tool' ? `result of ${message.name}` : message.kind, describeMessage(message)),
    ),
  );
}
