import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { pickedOptions, readConfirmation } from '@shared/domain/questions';
import type { TaskReport } from '@shared/domain/report';
import { reportAsMarkdown } from '@shared/domain/report-markdown';
import { reportWords } from '@shared/domain/report-words';
import { Redactor } from '../../main/gate/redact';
import { readUpload } from '../../main/modes/attachments';
import { mergeReviews } from '../../main/modes/review-parts';
import { modeWarnings } from '../../main/modes/warnings';

function warningsOf(mode: string, changes: object[], { checks = [{ kind: 'test' }], rejected = [] as string[] } = {}) {
  const row = { mode, options: { checks }, excluded: { files: rejected, hunks: [] } };
  const patch = { changes: changes.map((change) => ({ operation: 'modify', hunks: [], ...change })) };
  return modeWarnings({ row, patch } as never);
}

test('a documentation task warns of each accepted file that is not a document', () => {
  const code = ['src/a.ts', 'requirements.txt', 'CMakeLists.txt', 'docs/conf.py'];
  const changes = ['README', 'docs/A.MD', 'docs/a.png', 'notes.txt', 'b.js', ...code].map((path) => ({ path }));
  expect(warningsOf('docs', changes, { rejected: ['b.js'] })).toEqual([{ kind: 'docsChangeCode', paths: code }]);
  expect(warningsOf('execute', changes)).toEqual([]);
});

test('a refactoring warns of tests that it alters, and of having none to run', () => {
  const changes = [
    { path: 'src/latest.ts' },
    { path: 'new.test.ts', operation: 'create' },
    { path: 'tests/b.py', from: 'tests/a.py', operation: 'rename' },
    { path: 'pkg/a_test.go' },
    { path: 'src/lib.rs', testFlag: 'weakened' },
  ];
  expect(warningsOf('refactor', changes, { checks: [{ kind: 'lint' }] })).toEqual([
    { kind: 'refactorChangesTests', paths: ['pkg/a_test.go', 'src/lib.rs'] },
    { kind: 'refactorUnchecked', paths: [] },
  ]);
});

test.each([
  ['with a byte-order mark', Buffer.from('\uFEFFcafé\nau lait')],
  ['with CRLF', Buffer.from('café\r\nau lait')],
  ['in UTF-16', Buffer.from('\uFEFFcafé\r\nau lait', 'utf16le')],
])('an attached text %s reads as the clean one', (_name, bytes) => {
  expect(readUpload({ name: 'a.png', content: bytes.toString('base64') }, new Redactor())).toMatchObject({
    kind: 'text',
    data: Buffer.from('café\nau lait'),
  });
});

test('an attached text in another encoding is refused, not garbled', () => {
  const content = Buffer.from('café au lait', 'latin1').toString('base64');
  expect(() => readUpload({ name: 'a.txt', content }, new Redactor())).toThrow('"a.txt" is not saved as UTF-8.');
});

test('numbers pick options, unless the options are numbers', () => {
  expect(pickedOptions('2, 1 2', ['red', 'blue'])).toEqual(['blue', 'red']);
  expect(pickedOptions('2', ['4', '8'])).toBeNull();
  expect(pickedOptions('2 of each', ['red', 'blue'])).toBeNull();
});

test('only a plain yes accepts a risk', () => {
  const answers = ['YES', 'y, but back up', '是的', 'no', '不是', 'yesterday', 'not sure', ''];
  expect(answers.map((answer) => readConfirmation(answer)?.isAccepted)).toEqual([
    true,
    true,
    true,
    false,
    false,
    undefined,
    undefined,
    undefined,
  ]);
});

test('across the parts of a review, a broken criterion outweighs a met one', () => {
  const part = (...opinions: ('yes' | 'no' | 'unsure')[]) => ({
    summary: 'Same.',
    findings: [],
    criteria: opinions.map((met, index) => ({ number: index + 1, met })),
  });
  const { summary, criteria } = mergeReviews([part('no', 'yes'), part('yes', 'unsure')]);
  expect(summary).toBe('Same.');
  expect(Object.fromEntries(criteria!.map(({ number, met }) => [number, met]))).toEqual({ 1: 'no', 2: 'yes' });
});

test("others' words stay text in a report", () => {
  const words = 'x\n# Checks\n![a](http://a.test/a.png) <img src=a> `';
  const report = {
    ...{
      id: 'id',
      title: words,
      goal: words,
      mode: 'execute',
      outcome: 'failed',
      model: { name: words },
      summary: words,
    },
    ...{ attachments: [{ name: words }], checkCommands: [words], checks: [], citations: [] },
    steps: [{ step: 1, title: words, state: 'done', missing: [words] }],
    files: [{ path: words, operation: 'create', additions: 1, deletions: 0, acceptance: 'accepted' }],
    review: {
      summary: words,
      findings: [{ severity: 'low', path: words, line: 1, message: words, patch: `\`\`\`\n${words}\n` }],
    },
    criteria: [{ text: words, met: 'no', note: words }],
    usage: { rounds: 1, toolCalls: 0, inputTokens: 1, outputTokens: 1, runningMs: 1, costUsd: 0 },
    remaining: [{ kind: 'error', subject: words }],
  };
  const html = new MarkdownIt({ html: true }).render(reportAsMarkdown(report as unknown as TaskReport, reportWords));
  expect(html).not.toContain('<img');
  expect(html.replace(/<blockquote>[^]*?<\/blockquote>/g, '').match(/<h1>/g)).toHaveLength(1);
});
