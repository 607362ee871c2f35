import { describe, expect, it } from 'vitest';
import { findMentions, mentionAt, writeMention } from '@shared/domain/mentions';
import { asPlace, findPlaces } from '@shared/domain/places';
import { intentOf, parseSlash, type SlashTask } from '@shared/domain/slash-commands';
import { type Cut, nextCut, parser } from '../../renderer/ui/markdown-pieces';

describe('mentions', () => {
  it.each([
    ['See @src/a.ts.', { kind: 'file', path: 'src/a.ts' }],
    ['(@./src\\a.ts:20-12)', { kind: 'file', path: 'src/a.ts', line: 12, endLine: 20 }],
    ['@"my notes.md":3', { kind: 'file', path: 'my notes.md', line: 3, endLine: 3 }],
    ['in @src/lib/, please', { kind: 'folder', path: 'src/lib' }],
    ["@symbol:Cart.total's result", { kind: 'symbol', name: 'Cart.total' }],
    ['请看@changes的问题', { kind: 'changes' }],
    ['@terminal:"zsh 2"', { kind: 'terminal', name: 'zsh 2' }],
    ['看@文档/说明.md，再改', { kind: 'file', path: '文档/说明.md' }],
  ])('reads %s', (text, reference) => {
    expect(findMentions(text).map(({ readings }) => readings[0])).toEqual([reference]);
  });

  it.each(['ann@example.com', 'vue@3', 'https://x.dev/@ann', '@/components/A', 'a @ b', '`@changes`', '```\n@changes'])(
    'leaves %s as text',
    (text) => expect(findMentions(text)).toEqual([]),
  );

  it('is certain only of those that name their kind', () => {
    const found = findMentions('@types/node @Override @file:a @terminal');
    expect(found.map(({ isCertain }) => isCertain)).toEqual([false, false, true, true]);
    expect(findMentions('看@a.ts的实现')[0]!.readings).toContainEqual({ kind: 'file', path: 'a.ts' });
    expect(findMentions('看@文档/说明.md的内容')[0]!.readings).toContainEqual({ kind: 'file', path: '文档/说明.md' });
  });

  it.each(['a.ts', 'my notes.md', 'changes', 'app/(shop)/[id]', '~draft.txt'])(
    'writes %s so that it is read back',
    (path) => {
      expect(findMentions(`${writeMention(path)} next`)[0]!.readings[0]).toEqual({ kind: 'file', path });
    },
  );

  it('finds the one at the caret', () => {
    expect(mentionAt('fix @src/ca now', 11)).toEqual({ start: 4, kind: null, query: 'src/ca' });
    expect(mentionAt('@folder:"my d', 13)).toEqual({ start: 0, kind: 'folder', query: 'my d' });
    expect([mentionAt('ann@ex', 6), mentionAt('@a b', 4), mentionAt('`@a`', 3)]).toEqual([null, null, null]);
  });
});

describe('slash commands', () => {
  const task = (fields: object) =>
    ({
      mode: 'execute',
      actions: ['send'],
      waitingFor: null,
      changes: [],
      applied: null,
      criteria: [],
      ...fields,
    }) as SlashTask;
  const ready = task({ status: 'awaitingPatchApproval', actions: ['send', 'recheck', 'rollback'], changes: [{}] });
  const planned = task({ status: 'awaitingPlanApproval', actions: ['send', 'approve'], waitingFor: { kind: 'plan' } });
  const running = task({ status: 'executing', changes: [{}] });
  const answered = task({ mode: 'analyze', status: 'completed' });

  it.each(['/usr/bin is missing', '/test/app.js fails', '/planet', 'use /plan', '/'])('leaves %s as text', (text) =>
    expect(parseSlash(text)).toBeNull(),
  );

  it.each([
    ['/PLAN a cart', null, { do: 'start', mode: 'plan', goal: 'a cart' }],
    ['/plan smaller', planned, { do: 'send', text: 'smaller' }],
    ['/run', null, { why: 'needsText' }],
    ['/run', planned, { do: 'approve' }],
    ['/run', task({ status: 'paused', actions: ['send', 'resume'] }), { do: 'resume' }],
    ['/run it', answered, { do: 'start', mode: 'execute' }],
    ['/goal Fix\n- [ ] a\n2. b', null, { do: 'start', criteria: ['a', 'b'], untilMet: true }],
    ['/goal', task({ criteria: ['a'] }), { do: 'send', criteria: ['a'], untilMet: true }],
    ['/explain', ready, { do: 'start', mode: 'analyze', goal: 'Explain @changes' }],
    ['/explain @a.ts', answered, { do: 'send' }],
    ['/review main...HEAD races', null, { goal: 'races', review: { revision: 'main...HEAD' } }],
    ['/review decade handling', ready, { do: 'reviewChange', goal: 'decade handling' }],
    ['/grill @"my src/" errors', null, { goal: 'errors', review: { path: 'my src' } }],
    ['/grill .', ready, { review: { path: '.' } }],
    ['/grill', null, { why: 'needsPath' }],
    ['/test', null, { do: 'runChecks' }],
    ['/test', ready, { do: 'recheck' }],
    ['/test', running, { why: 'stillRunning' }],
    ['/test the cart', null, { do: 'start', mode: 'test' }],
    ['/rollback', ready, { do: 'rollback' }],
    ['/rollback', answered, { why: 'nothingToUndo' }],
    ['/rollback only the test', ready, { why: 'takesNoText' }],
    ['/compact', null, { why: 'needsTask' }],
    ['/context', running, { do: 'showContext' }],
  ])('%s', (text, where, intent) => expect(intentOf(parseSlash(text)!, where)).toMatchObject(intent));
});

describe('places', () => {
  it('finds paths and lines, and nothing that only looks like them', () => {
    const text =
      'In src/a.ts:12-20, b.py#L3, lib/c.go. 见@d.md的开头. Not Node.js, 12:30, localhost:3000, example.com:80, ' +
      'https://x.dev/e.js, /etc/f.conf, ../g.ts:1, and/or, @types/node, ann@h.io or v1.2:3.';
    expect(findPlaces(text).map(({ path, line, endLine }) => [path, line, endLine].filter(Boolean).join(' '))).toEqual([
      'src/a.ts 12 20',
      'b.py 3',
      'lib/c.go',
      'd.md',
    ]);
  });

  it("takes a link's address only where it stays in the project", () => {
    expect(asPlace('./src/a.ts#L4')).toEqual({ path: 'src/a.ts', line: 4 });
    for (const other of ['#/settings', 'file:///x', '//host/a.js', 'mailto:a', 'src/**', '../a.ts'])
      expect(asPlace(other)).toBeNull();
  });
});

describe('long Markdown', () => {
  const lines = (write: (index: number) => string) =>
    Array.from({ length: 1500 }, (_, index) => write(index)).join('\n');
  function piecesOf(text: string) {
    const pieces: string[] = [];
    for (let cut: Cut | null = { at: 0, head: '' }; cut;) {
      const next = nextCut(text, cut);
      pieces.push(cut.head + text.slice(cut.at, next?.at));
      cut = next;
    }
    return pieces;
  }
  const partsOf = (html: string, part: RegExp) => html.match(part)?.join('');

  it.each([
    ['paragraphs', lines((n) => `Words **${n}**\n\n\`\`\`\n${n}\n\n\`\`\`\n`), /[^]+/g],
    ['a list', lines((n) => `${n + 1}. Item ${n}\n${' '.repeat(`${n + 1}. `.length)}- inner`), /<li>Item[^]*?<\/ul>/g],
    ['code', `Before\n\n\`\`\`js\n${lines((n) => `# not a heading ${n}\n`)}\n\`\`\`\n\n# After`, /# not.*|<h1>.*/g],
    ['a table', `| a | b |\n|---|---|\n${lines((n) => `| ${n} | cell |`)}`, /<td>.*/g],
  ])('is cut into small pieces that read as the whole does, and stay as it grows: %s', (_name, text, part) => {
    const pieces = piecesOf(text);
    expect(pieces.length).toBeGreaterThan(2);
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(6100);
    expect(partsOf(pieces.map((piece) => parser.render(piece)).join(''), part)).toBe(
      partsOf(parser.render(text), part),
    );
    const settled = piecesOf(text.slice(0, 15_001)).slice(0, -1);
    expect(pieces.slice(0, settled.length)).toEqual(settled);
  });

  it('keeps the piece that is drawn again short, but not at the cost of a link', () => {
    const paragraphs = 'Some words.\n\n'.repeat(300);
    expect(piecesOf(paragraphs).at(-1)!.length).toBeLessThanOrEqual(800);
    expect(piecesOf(`See [this][a].\n\n${paragraphs}[a]: https://example.com`)).toHaveLength(1);
  });
});
