import { expect, it } from 'vitest';
import { draftMessage, type DraftSources, tidyMessage } from '../../main/branches/draft-message';

const step = (title: string, kind: 'edit' | 'test') => ({ title, kind, expectedFiles: [], expectedCommands: [] });
const plan = { goal: 'Logins survive a restart.', steps: [step('Store the token', 'edit'), step('Run it', 'test')] };
const draft = (sources: Partial<DraftSources>) =>
  draftMessage({ goal: '', mode: 'execute', plan, summary: null, partOnly: null, recentSubjects: [], ...sources });

it.each<[string, Partial<DraftSources>, string]>([
  ['please keep me signed in. It drops me daily.', {}, 'Keep me signed in'],
  ['Add a flag', { recentSubjects: ['fix(cli): quote paths', 'docs: explain', 'Merge'] }, 'feat: add a flag'],
  ['Fix the login', { recentSubjects: ['feat: Add logins'] }, 'fix: Fix the login'],
  ['Explain it', { mode: 'docs', recentSubjects: ['feat: add logins'] }, 'docs: explain it'],
  ['perf(db): batch writes', { recentSubjects: ['feat: add logins'] }, 'perf(db): batch writes'],
  ['README needs e.g. an example', { recentSubjects: ['add logins'] }, 'README needs e.g. an example'],
  ['parse() drops blanks', {}, 'parse() drops blanks'],
  ['修复登录。每天都会掉线。', {}, '修复登录'],
  ['it drops me '.repeat(9), {}, 'Logins survive a restart'],
  ['x'.repeat(99), { plan: null }, `X${'x'.repeat(70)}…`],
])('drafts a subject for "%s"', (goal, sources, subject) => {
  expect(draft({ goal, ...sources }).split('\n')[0]).toBe(subject);
});

it('takes the body from the summary or the plan, and from neither if a part is rejected', () => {
  const summary = `- ${'word '.repeat(16)}\u001b\0\n\n    ${'code '.repeat(16)}`;
  expect(draft({ goal: 'Do', summary })).toBe(
    `Do\n\n- ${'word '.repeat(13)}word\n  word word\n\n    ${'code '.repeat(15)}code`,
  );
  expect(draft({ goal: 'Do' })).toBe('Do\n\n- Store the token');
  expect(draft({ goal: 'Do', summary, partOnly: ['a.js'] })).toBe('Do\n\nChanged files:\n- a.js');
});

it('tidies a message as git would', () => {
  expect(tidyMessage('\r\nSubject \r\n\r\n\r\n#12 is fixed\n\n')).toBe('Subject\n\n#12 is fixed');
});
