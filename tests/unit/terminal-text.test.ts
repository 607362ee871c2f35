import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveOptions } from '../../cli/drive/ask';
import { bold, escapeControls, red, render, table } from '../../cli/terminal/text';

const hostile = fc.string({
  unit: fc.constantFrom('\u001b', '[', '2J', '1m', ']0;', '\u0007', '\u009b', '\r', '\n', '\b', '\u202e', 'a'),
});

test('outside text yields no control character, styled or not', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const shown = render(`${text}${red(text)}`, true);
      expect(shown.replace('\u001b[31m', '').replace('\u001b[39m', '')).not.toMatch(/(?!\n)\p{Cc}|\u202e/u);
    }),
    { seed: 1 },
  );
});

test('escaped JSON reads back as the same value', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(JSON.parse(escapeControls(JSON.stringify(text)))).toBe(text);
    }),
    { seed: 1 },
  );
});

test('colour is dropped for a pipe and takes no room in a table', () => {
  const rows = [
    [bold('a'), 'x'],
    ['bbb', 'y'],
  ];
  expect(render(table(rows), false)).toBe('a    x\nbbb  y');
});

test.each([
  ['2', 'blue'],
  ['1, 2', 'red, blue'],
  ['3', '3'],
  ['2 of them', '2 of them'],
])('the answer "%s" means "%s"', (answer, meaning) => {
  expect(resolveOptions(answer, ['red', 'blue'])).toBe(meaning);
});
