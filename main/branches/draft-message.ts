import { clipEnd } from '@shared/domain/clip';
import type { Plan } from '@shared/domain/plan';
import type { Settings } from '@shared/domain/settings';
import type { TaskMode } from '@shared/domain/vocabulary';

/** The width that git's own documentation keeps to. */
const LINE_LENGTH = 72;
/** A longer account belongs in a pull request. */
const MAX_BODY_LENGTH = 2000;
const MAX_LISTED_FILES = 20;
const CONVENTIONAL_PREFIX = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^)]*\))?!?: /;
const typeOfMode: Partial<Record<TaskMode, string>> = { fix: 'fix', test: 'test', refactor: 'refactor', docs: 'docs' };

export interface DraftSources {
  goal: string;
  mode: TaskMode;
  plan: Pick<Plan, 'goal' | 'steps'> | null;
  summary: string | null;
  /** The accepted files where something is rejected, which the summary and the plan would still speak of. */
  partOnly: string[] | null;
  recentSubjects: string[];
  style?: Settings['gitMessageStyle'];
}

const withoutControls = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '');

function firstSentence(text: string): string {
  const [sentence = ''] = withoutControls(text)
    .trim()
    .split(/\n|(?<=[.!?])\s+(?=\p{Lu})|[。！？]/u);
  return sentence.replace(/^(#+|please,?)\s+/i, '').replace(/[\s.!]+$/, '');
}

function isUsual(subjects: string[], pattern: RegExp): boolean {
  return subjects.filter((subject) => pattern.test(subject)).length * 2 > subjects.length;
}

export function isConventional(recentSubjects: string[], style: DraftSources['style'] = 'auto'): boolean {
  return style === 'auto' ? isUsual(recentSubjects, CONVENTIONAL_PREFIX) : style === 'conventional';
}

/** Only a plain word changes its case: `iOS`, `README` and `parse()` are names. */
function withInitial(text: string, isLower: boolean): string {
  return text.replace(/^[A-Za-z](?=[a-z]*([ ,…]|$))/, (initial) =>
    isLower ? initial.toLowerCase() : initial.toUpperCase(),
  );
}

function draftSubject({ goal, mode, plan, recentSubjects, style }: DraftSources): string {
  const request = firstSentence(goal);
  const type = typeOfMode[mode] ?? (/^fix/i.test(request) ? 'fix' : 'feat');
  const prefix = CONVENTIONAL_PREFIX.exec(request)?.[0] ?? (isConventional(recentSubjects, style) ? `${type}: ` : '');
  const room = LINE_LENGTH - prefix.length;
  const candidates = [request.replace(CONVENTIONAL_PREFIX, ''), firstSentence(plan?.goal ?? '')].filter(Boolean);
  const words = candidates.find(({ length }) => length <= room) ?? clipEnd(candidates[0] ?? 'Update files', room);
  const bareSubjects = recentSubjects.map((subject) => subject.replace(CONVENTIONAL_PREFIX, ''));
  return prefix + withInitial(words, isUsual(bareSubjects, /^\p{Ll}/u));
}

/** Breaks at spaces alone, and leaves indented lines, which are likely code. */
function wrap(line: string): string {
  if (/^\s/.test(line)) return line;
  const indent = /^([-*]|\d+\.) /.exec(line)?.[0].replace(/./g, ' ') ?? '';
  const rows: string[] = [];
  for (const word of line.split(' ')) {
    const row = rows.at(-1);
    if (row === undefined) rows.push(word);
    else if (row.length + word.length < LINE_LENGTH) rows[rows.length - 1] = `${row} ${word}`;
    else rows.push(indent + word);
  }
  return rows.join('\n');
}

function draftBody({ plan, summary, partOnly }: DraftSources): string {
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
  if (partOnly) {
    const more = partOnly.length - MAX_LISTED_FILES;
    return `Changed files:\n${list([...partOnly.slice(0, MAX_LISTED_FILES), ...(more > 0 ? [`and ${more} more`] : [])])}`;
  }
  return summary?.trim() || list(plan?.steps.filter(({ kind }) => kind === 'edit').map(({ title }) => title) ?? []);
}

/** It asks no model, so it is instant and works offline. */
export function draftMessage(sources: DraftSources): string {
  const body = clipEnd(withoutControls(draftBody(sources)), MAX_BODY_LENGTH);
  return tidyMessage(`${draftSubject(sources)}\n\n${body.split('\n').map(wrap).join('\n')}`);
}

/** As `git commit --message` tidies one. Lines that start with `#` stay. */
export function tidyMessage(message: string): string {
  return message
    .split(/\r?\n/)
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
