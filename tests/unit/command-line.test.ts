import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

test('a line is split as a person means it', () => {
  expect(parseCommandLine(`pytest -k "a and b" 'tests/*.py' src/*.py\r\n`)).toEqual({
    program: 'pytest',
    args: ['-k', 'a and b', 'tests/*.py', 'src/*.py'],
  });
});

test.each([
  ['npm test && ls', /operator &&/],
  ['npm test > out', /operator >/],
  ['npm test\nnpm run lint', /several lines/],
  ['echo $HOME', /expands a variable/],
  ['CI=1 npm test', /sets a variable/],
  ['  ', /names no program/],
])('%j is refused with its cause', (line, cause) => {
  expect(() => parseCommandLine(line)).toThrow(cause);
});

test('two different commands never share a line, because a line reads back as its command', () => {
  const word = fc.string({ unit: fc.constantFrom(...`a1 '"\\$*?#&|;<>()=~!{}é中`) });
  fc.assert(
    fc.property(fc.array(word, { maxLength: 4 }), (args) => {
      expect(parseCommandLine(formatCommand({ program: 'run', args }))).toEqual({ program: 'run', args });
    }),
    { seed: 1, numRuns: 500 },
  );
});
