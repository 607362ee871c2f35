import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { divide, MAX_CHUNK_LENGTH } from '../../workers/indexer/semantic/chunks';

const body = (lines: number) => '    total += measure(everything, carefully);\n'.repeat(lines);

it('keeps a symbol whole with its comment, and divides a large one at the symbols in it', () => {
  const text = `import a;\n\n// One\nfn one() {\n${body(8)}}\n\nclass Big {\n  two() {\n${body(15)}  }\n  three() {\n${body(15)}  }\n}\n`;
  const symbols = [
    { line: 4, endLine: 13 },
    { line: 5, endLine: 6 },
    { line: 15, endLine: 50 },
    { line: 16, endLine: 32 },
    { line: 33, endLine: 49 },
  ];
  expect(divide(text, symbols).map(({ line, endLine }) => `${line}-${endLine}`)).toEqual(['1-13', '15-32', '33-49']);
});

it('gives bounded chunks in order that hold every word once, whatever the lines and the symbols', () => {
  const line = fc.oneof(
    fc.constant(''),
    fc.nat(30).map((words) => 'word '.repeat(words)),
    fc.nat(3000).map((length) => '文文'.repeat(length)),
  );
  const symbol = fc.tuple(fc.integer({ min: 1, max: 70 }), fc.nat(30));
  const property = fc.property(fc.array(line, { maxLength: 60 }), fc.array(symbol), (lines, places) => {
    const text = lines.join('\n');
    const symbols = places
      .sort(([one], [other]) => one - other)
      .map(([at, more]) => ({ line: at, endLine: at + more }));
    const chunks = divide(text, symbols);
    const lineOf = (offset: number) => text.slice(0, offset).split('\n').length;
    for (const { start, end, line, endLine } of chunks) {
      expect(end - start).toBeLessThanOrEqual(MAX_CHUNK_LENGTH);
      expect([line, endLine]).toEqual([lineOf(start), lineOf(end - 1)]);
    }
    const joined = chunks.map(({ start, end }) => text.slice(start, end)).join('');
    expect(joined.replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
  });
  fc.assert(property, { seed: 5 });
});
