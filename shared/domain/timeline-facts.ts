// What a row of the timeline holds, in the words of whoever wrote it, and so in no language of ours.
import { describePlace } from './report-rules';
import type { TaskEvent } from './events';
import type { RowKind, RowStatus, TimelineRow } from './timeline-rows';

/** Their subject is the files that they work on. */
const fileTools = new Set([
  'read_file',
  'create_file',
  'edit_file',
  'apply_patch',
  'delete_file',
  'rename_file',
  'restore_file',
]);

/** It tells a model what is data, and a reader nothing. */
const dataMark = /<data-[\da-f]{8}>\n|\n<\/data-[\da-f]{8}>/g;

const textOf = (...parts: (string | null | undefined)[]): string => parts.filter(Boolean).join('\n');

function gistOfEvent(event: TaskEvent): string {
  switch (event.type) {
    case 'session-started':
      return event.goal;
    case 'tool-start':
      return event.subject;
    case 'command-started':
      return event.command;
    case 'questions-required':
      return textOf(...event.questions.map(({ text }) => text));
    case 'plan-required':
      return event.plan.content.goal;
    case 'approval-required':
      return event.request.subject;
    case 'hook-ran':
      return `${event.hookEvent} ${event.command}`;
    case 'worktree-ready':
      return event.branch;
    case 'repair-started':
      return `${event.attempt} / ${event.of}`;
    case 'changes-updated':
      return `+${event.additions} −${event.deletions}`;
    case 'review-completed':
      return event.review.summary;
    case 'checkpoint-saved':
      return `#${event.checkpoint.number} ${event.checkpoint.summary}`;
    case 'rewound':
      return `#${event.to}`;
    case 'model-switched':
      return `${event.failed} → ${event.model}`;
    case 'context-compacted':
      return `${event.tokensBefore} → ${event.tokensAfter}`;
    case 'step-progress':
      return `${event.step}. ${event.title}`;
    case 'limit-reached':
      return `${event.limit} ${event.value}`;
    case 'committed':
      return event.commit.branch;
    case 'asset-deleted':
      return event.asset;
    case 'failed':
    case 'interrupted':
      return event.error.message;
    default:
      return 'text' in event ? event.text : 'message' in event ? event.message : filesOfEvent(event).join(', ');
  }
}

export function gistOf({ event, request }: TimelineRow): string {
  return event ? gistOfEvent(event) : (request?.profile ?? request?.model ?? '');
}

/** A tool call's arguments are not in its events, but come from `timeline.input`. */
export function inputOf({ event }: TimelineRow): string {
  switch (event?.type) {
    case 'tool-start':
      return textOf(event.subject, event.reason);
    case 'plan-required':
      return textOf(event.plan.content.goal, ...event.plan.content.steps.map(({ title }, at) => `${at + 1}. ${title}`));
    case 'approval-required':
      return `${event.request.tool} ${event.request.subject}`;
    case 'session-started':
    case 'user-message':
    case 'questions-required':
      return gistOfEvent(event);
    default:
      return '';
  }
}

/** A command's own output is in its artifact. */
export function outputOf({ event, end = event, request }: TimelineRow): string {
  switch (end?.type) {
    case undefined:
      return request?.errorCode ?? '';
    case 'tool-result':
      return end.preview.replace(dataMark, '');
    case 'hook-ran':
      return end.output.includes(end.message) ? end.output : textOf(end.message, end.output);
    case 'questions-answered':
      return textOf(...end.answers);
    case 'plan-rejected':
      return end.feedback;
    case 'model-switched':
      return end.cause;
    case 'review-completed':
      return textOf(end.review.summary, ...end.review.findings.map((at) => `${describePlace(at)} ${at.message}`));
    case 'command-finished':
    case 'failed':
    case 'interrupted':
      return textOf(end.error?.message, end.error?.detail);
    case 'approval-answered':
    case 'assistant-message':
    case 'board-message':
    case 'notice':
      return gistOfEvent(end);
    default:
      return '';
  }
}

function filesOfEvent(event: TaskEvent): string[] {
  switch (event.type) {
    case 'tool-start':
      if (!fileTools.has(event.tool) || !event.subject) return [];
      // The subject of a patch of many files is cut short.
      if (event.tool === 'apply_patch') return event.subject.split(', ').filter((path) => !path.endsWith('…'));
      return event.tool === 'rename_file' ? event.subject.split(' → ') : [event.subject];
    case 'review-completed':
      return event.review.findings.map(({ path }) => path);
    case 'citations-checked':
      return event.citations.map(({ path }) => path);
    case 'hook-ran':
      return event.path === null ? [] : [event.path];
    case 'file-restored':
      return [event.path];
    case 'updated-from-checkout':
      return event.conflicts;
    case 'applied':
    case 'rolled-back':
      return event.paths;
    default:
      return [];
  }
}

export function filesOf({ event }: TimelineRow): string[] {
  return event ? [...new Set(filesOfEvent(event))] : [];
}

export function commandsOf({ event, commands = [] }: TimelineRow): string[] {
  return event?.type === 'command-started' || event?.type === 'hook-ran' ? [event.command] : commands;
}

/** The event's type or, where that says little, the tool, the status or what the request was for. */
export function nameOf({ event, request }: TimelineRow): string {
  if (event?.type === 'status-changed') return event.to;
  return event && 'tool' in event ? event.tool : (event?.type ?? request?.purpose ?? '');
}

export function tokensOf({ request }: TimelineRow): number {
  return request ? request.inputTokens + request.outputTokens : 0;
}

export interface RowFilter {
  kinds?: readonly RowKind[];
  statuses?: readonly RowStatus[];
  /** Each word must occur somewhere in the row, in any letter case. */
  text?: string;
}

/** `titleOf` gives what a client calls the row, so that it can be found by that too. */
export function rowMatcher(
  { kinds = [], statuses = [], text = '' }: RowFilter,
  titleOf: (row: TimelineRow) => string = () => '',
): (row: TimelineRow) => boolean {
  const words = (text.match(/\S+/g) ?? []).map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i'));
  const parts = [nameOf, titleOf, gistOf, inputOf, outputOf, (row: TimelineRow) => commandsOf(row).join('\n')];
  return (row) =>
    (kinds.length === 0 || kinds.includes(row.kind)) &&
    (statuses.length === 0 || statuses.includes(row.status)) &&
    words.every((word) => parts.some((partOf) => word.test(partOf(row))));
}

export const rowOrders = ['time', 'duration', 'tokens'] as const;
export type RowOrder = (typeof rowOrders)[number];

/** By duration or tokens the largest come first, and rows that have none are left out. */
export function inOrder(rows: TimelineRow[], order: RowOrder): TimelineRow[] {
  if (order === 'time') return rows;
  const sizeOf = order === 'tokens' ? tokensOf : ({ durationMs }: TimelineRow): number => durationMs ?? 0;
  return rows.filter((row) => sizeOf(row) > 0).sort((one, other) => sizeOf(other) - sizeOf(one));
}
