/** A file for node:test. Each value is the arguments of one `assert.equal`. */
export function testOf(tests: Record<string, string>) {
  return [
    "const assert = require('node:assert');",
    "const { test } = require('node:test');",
    "const { add, half } = require('./math');",
    ...Object.entries(tests).map(([name, args]) => `test('${name}', () => assert.equal(${args}));`),
    '',
  ].join('\n');
}

/** A package whose test "adds" passes, and whose test "halves" fails until `/ 3` is `/ 2`. */
export const calculator = {
  'package.json': JSON.stringify({ name: 'calculator', scripts: { test: 'node --test' } }),
  'math.js': 'exports.add = (a, b) => a + b;\nexports.half = (n) => n / 3;\n',
  'math.test.js': testOf({ adds: 'add(1, 2), 3', halves: 'half(6), 3' }),
};
