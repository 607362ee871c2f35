import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { visibleWidth } from '@earendil-works/pi-tui';
import * as fc from 'fast-check';
import ts from 'typescript';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { linesOfHunk } from '../../cli/chat/hunks';
import { Block, Reply } from '../../cli/chat/paint';
import { Menu, withVisiblePaste } from '../../cli/chat/prompts';
import { Screen } from '../../cli/chat/screen';
import { phrases } from '../../cli/chat/zh-CN';
import { candidatesAfter } from '../../cli/completion/candidates';
import { createProgram } from '../../cli/program';
import { render } from '../../cli/terminal/text';
import { colourPatch, describeOperation } from '../../cli/views/changes';

test('every phrase has its Chinese, with the same gaps', () => {
  const folder = path.join(import.meta.dirname, '../../cli');
  const english = new Set<string>();
  function visit(node: ts.Node) {
    if (ts.isTaggedTemplateExpression(node) && ts.isIdentifier(node.tag) && node.tag.text === 't') {
      const { template } = node;
      const parts = ts.isTemplateExpression(template)
        ? [template.head, ...template.templateSpans.map(({ literal }) => literal)]
        : [template];
      english.add(parts.map(({ text }, index) => (index > 0 ? `{${index - 1}}${text}` : text)).join(''));
    }
    ts.forEachChild(node, visit);
  }
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const source = name.endsWith('.ts') ? readFileSync(path.join(folder, name), 'utf8') : '';
    if (source.includes('terminal/words')) visit(ts.createSourceFile(name, source, ts.ScriptTarget.Latest));
  }
  const gaps = (text: string) => String(text.match(/\{\d\}/g)?.sort());
  expect(english.size).toBeGreaterThan(100);
  const missing = [...english].filter((text) => !phrases[text] || gaps(phrases[text]) !== gaps(text));
  expect(missing, 'Add these to cli/chat/zh-CN/').toEqual([]);
});

test('no text makes a control character, or a row that is too wide', () => {
  const pieces =
    '\x1b \x07 \x9b \r \u202e &#27; &#x1b; &#0027; &#155; &#x202E; &#13; &amp; &#38; #27; &# 27; # ; [5m ]0; [a]( ) < > ` ``` \\ ** | - http://x.test/ 中文 😀'.split(
      ' ',
    );
  const texts = fc.array(fc.constantFrom(...pieces, ' ', '\n', '\t'), { maxLength: 30 }).map((all) => all.join(''));
  fc.assert(
    fc.property(texts, fc.integer({ min: 12, max: 60 }), (text, width) => {
      const reply = new Reply();
      reply.setText(text);
      for (const part of [reply, new Block(text), new Menu(text, [{ value: 1, label: text, hint: text }])]) {
        for (const row of part.render(width)) {
          // eslint-disable-next-line no-control-regex -- The library's own resets.
          expect(row.replace(/\x1b\[(?:0|22;[\d;]+)m/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
          expect(visibleWidth(row)).toBeLessThanOrEqual(width);
        }
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a link shows where it leads', () => {
  const reply = new Reply();
  reply.setText('[your bank](http://other.test/) costs $5 or $6');
  expect(stripVTControlCharacters(reply.render(80).join(''))).toMatch(/your bank.*http:\/\/other\.test\/.* \$5 or \$6/);
});

test('words typed into a menu decide nothing', () => {
  const answers: unknown[] = [];
  const menu = new Menu(
    'Allow it?',
    ['yes', 'no'].map((label) => ({ value: label, label })),
  );
  menu.finish = (values) => void answers.push(values);
  for (const key of 'no, not 1\r\r') menu.handleInput(key);
  expect(answers).toEqual([]);
  for (const key of ['\x1b[B', '\r']) menu.handleInput(key);
  expect(answers).toEqual([['no']]);
});

test('the choice under the cursor is not cut off', () => {
  const menu = new Menu('Allow?', [{ value: 1, label: `run npm install ${'a '.repeat(30)}last-word` }], true);
  expect(menu.render(40).join('\n')).toContain('last-word');
});

test('a paste keeps its lines, and its control characters become text', () => {
  expect(withVisiblePaste('\x1b[200~a\r\x9b5m\x1b]0;\x1b[201~')).toBe('\x1b[200~a\n\\u009b5m\\u001b]0;\x1b[201~');
});

describe('a prompt that comes or goes by itself', () => {
  function openScreen() {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const screen = new Screen({ header: () => [], activity: () => '', keys: () => '' });
    vi.spyOn(screen.tui, 'requestRender').mockReturnValue();
    screen.expectUnasked();
    const type = (keys: Iterable<string>) => {
      for (const key of keys) if (!screen.holdsBack(key)) screen.tui.getFocusedComponent()?.handleInput?.(key);
    };
    return { screen, type };
  }
  const choices = [{ value: 'yes', label: 'Yes' }];

  test('takes no Enter that was on its way, or is held down', async () => {
    const { screen, type } = openScreen();
    const answer = screen.choose('Allow it?', choices);
    for (let repeat = 0; repeat < 20; repeat++) {
      type('\r');
      vi.advanceTimersByTime(100);
    }
    expect(screen.prompt).toBeDefined();
    vi.advanceTimersByTime(500);
    type('\r');
    expect(await answer).toBe('yes');
  });

  test.each([[[...'1 more thing']], [['\x1b[200~1 more thing\x1b[201~']]])('gives way to words', async (keys) => {
    const { screen, type } = openScreen();
    const answer = screen.choose('Allow it?', choices);
    type(keys);
    expect([await answer, screen.editor.getText()]).toEqual([null, '1 more thing']);
  });

  test('leaves a half-written answer in the composer', async () => {
    const { screen, type } = openScreen();
    const movedOn = new AbortController();
    const answer = screen.askLine('What should change?', movedOn.signal);
    type('the tone');
    movedOn.abort();
    expect([await answer, screen.editor.getText()]).toEqual([null, 'the tone']);
  });
});

test("a hunk's lines are numbered by their own side, and a changed line end counts", () => {
  const hunk = { id: 'h', oldStart: 2, oldLines: 2, newStart: 3, newLines: 2 };
  expect(linesOfHunk(hunk, ['a\n', 'b\r\n', 'c'], ['z\n', 'a\n', 'b\r\n', 'c\n'])).toEqual([
    { sign: ' ', number: 3, text: 'b' },
    { sign: '-', number: 3, text: 'c' },
    { sign: '+', number: 4, text: 'c' },
  ]);
});

test('a patch and its paths show what would draw nothing', () => {
  const patch = '@@ -1 +1 @@\r\n-\tadmin\r\n+\tad\u200bmin\u200f\u{e0041} 中文\r\n';
  expect(render(colourPatch(patch), false)).toBe('@@ -1 +1 @@\n-\tadmin\n+\tad\\u200bmin\\u200f\\u{e0041} 中文');
  expect(describeOperation({ operation: 'create', path: 'a\u2060\n.js' })[1]).toBe('a\\u2060\\n.js');
});

describe('shell completion', () => {
  const program = createProgram(() => {});
  function complete(line: string) {
    const words = line.split(' ');
    const found = candidatesAfter(program, words.slice(0, -1), words.at(-1)!);
    return typeof found === 'string' ? [found] : found.map(({ word }) => word);
  }

  test.each([
    ['', 'run'],
    ['-C there ', 'run'],
    ['help ', 'models'],
    ['models ', 'add'],
    ['run --', '--approve-plan'],
    ['run --json --mode ', 'analyze'],
    ['trust ', 'read-only'],
    ['run --attach ', 'files'],
    ['apply ', 'tasks'],
    ['run --from-task ', 'tasks'],
  ])('"%s" offers %s', (line, word) => expect(complete(line)).toContain(word));

  test('offers nothing hidden, and nothing for free text', () => {
    expect(complete('')).not.toContain('__complete');
    expect([complete('run '), complete('trust write '), complete('run -- --')]).toEqual([[], [], []]);
  });
});
