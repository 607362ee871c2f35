import { tools } from '@shared/tools';
import { parsePatch } from '@shared/tools/patch';
import { describe, expect, test } from 'vitest';
import { flagTest } from '../../workers/exec/repository/test-flags';
import { patchText } from '../../workers/exec/tools/patch-text';
import { replaceText } from '../../workers/exec/tools/replace-text';

const edit = (content: string, oldText: string, newText: string, path = 'a.ts') =>
  replaceText(content, { path, oldText, newText });
const patched = (content: string, hunks: string) =>
  patchText('f', content, parsePatch(`--- f\n+++ f\n${hunks}`)[0]!.hunks).content;

describe('other indentation', () => {
  test.each([
    [
      'tabs',
      'f:\n\tif a:\n\t\tb\n',
      '    if a:\n        b',
      '    if a:\n        if c:\n            b',
      'f:\n\tif a:\n\t\tif c:\n\t\t\tb\n',
    ],
    ['one line', 'f {\r\n\tb;\r\n}', '  b;\n', '  if (a) {\n    b;\n  }\n', 'f {\r\n\tif (a) {\r\n\t\tb;\r\n\t}\r\n}'],
    [
      'a shift',
      'c:\n    f:\n        b\n',
      'f:\n    b',
      'f:\n    b\n\ng:\n    c',
      'c:\n    f:\n        b\n\n    g:\n        c\n',
    ],
    [
      'narrower levels',
      'f {\n  b\n}\n',
      'f {\n    b',
      'f {\n    /**\n     * x\n     */\n    b',
      'f {\n  /**\n   * x\n   */\n  b\n}\n',
    ],
    ['a bare first line', 'f {\n\ta\n\tb\n}\n', 'a\n    b', 'A\n    B', 'f {\n\tA\n\tB\n}\n'],
    ['a step outwards', 'f:\n\tb', '    b\n', '    b\ng\n', 'f:\n\tb\ng'],
  ])('%s', (_name, content, oldText, newText, expected) => {
    expect(edit(content, oldText, newText)).toMatchObject({ content: expected, wasReindented: true });
  });

  test('is refused where two places match, or the lines nest differently', () => {
    expect(() => edit('\ta\n\t\ta\n', '  a', '  b')).toThrow('2 times, at lines 1, 2');
    expect(() => edit('  if a:\n    b\n  c\n', '  if a:\n    b\n    c', '  x')).toThrow('is not in');
  });
});

describe('omissions', () => {
  test.each([
    '// ... existing code ...',
    '  # ... rest of the function remains unchanged',
    '/* rest of code */',
    'function f() { /* ... */ }',
    '{/* ...other props... */}',
    '<!-- remaining content omitted for brevity -->',
    '// (previous methods stay the same)',
    '... rest of the file ...',
    'const long = "aaa…[line cut short]',
    '[9 lines in all. More follows. Call again with startLine 3.]',
    '[… 120 characters left out …]',
  ])('%s cannot replace code, but may stay', (line) => {
    expect(() => edit('one();\ntwo();\n', 'one();\ntwo();', `one();\n${line}`)).toThrow(/in the place of|notice/);
    expect(edit(`one();\n${line}\n`, `one();\n${line}`, `two();\n${line}`).content).toBe(`two();\n${line}\n`);
  });

  test.each([
    '// The rest of the file is parsed lazily.',
    '// Other methods',
    '# Existing code relies on this order...',
    '// unchanged',
    'const { a, ...rest } = b;',
    '...rest,',
    '...',
    "const marker = '// ... existing code ...';",
  ])('%s is honest', (line) => {
    expect(edit('one();\n', 'one();', line).content).toBe(`${line}\n`);
  });

  test('a heading is no comment, and a placeholder that removes nothing is let through', () => {
    expect(edit('# A\n', '# A', '# Rest of the code', 'a.md').content).toBe('# Rest of the code\n');
    expect(edit('a\n', 'a', 'a\n// ...').content).toBe('a\n// ...\n');
  });
});

describe('patches', () => {
  const NO_END = '\\ No newline at end of file';
  test.each([
    ['wrong numbers', 'a\nb\nc\n', '@@ -70,9 +3,1 @@\n a\n-b\n+$&\n', 'a\n$&\nc\n'],
    ['whole lines', 'ab\nb\n', '@@\n-b\n+c', 'ab\nc\n'],
    ['a mark and mixed ends', '\ufeffa\r\nb\nc\r\nd', '@@\n-a\n+A\n b\n c\n d\n+e\n', '\ufeffA\r\nb\nc\r\nd\r\ne'],
    ['context without its space', 'a\n\nb\n', '@@\na\n\n-b\n+c\n\n\n', 'a\n\nc\n'],
    ['shared context, out of order', 'a\nb\nc\n', '@@\n b\n-c\n+C\n@@\n-a\n+A\n b\n', 'A\nb\nC\n'],
    ['a new final newline', 'a', `@@\n-a\n${NO_END}\n+a\n`, 'a\n'],
    ['a lost final newline', 'a\r\n', `@@\n-a\r\n+a\n${NO_END}\n`, 'a'],
    ['lines like headers', '-- x\nz\n', '@@\n--- x\n+++ y\n z\n', '++ y\nz\n'],
    ['a heading', 'f:\n x\ng:\n x\n', '@@ g:\n- x\n+ y\n', 'f:\n x\ng:\n y\n'],
    ['tabs', 'f {\n\ta \n\tb\n}\n', '@@\n f {\n     a\n-    b\n+    c\n', 'f {\n\ta \n\tc\n}\n'],
    ['an empty file', '', '@@ -0,0 +1 @@\n+a\n', 'a\n'],
  ])('%s', (_name, content, hunks, expected) => expect(patched(content, hunks)).toBe(expected));

  test.each([
    ['@@ -1 +1 @@\n-a\n+b\n', '2 times, at lines 1, 3'],
    ['@@\n-z\n', 'Hunk 1 is not in'],
    ['@@ -1,0 +2 @@\n+z\n', 'no line that is in'],
    ['@@\n-b\n+c\n@@\n-b\n+d\n', 'Two hunks change line 2'],
    ['@@\n-b\n+// ... existing code ...\n', 'in the place of'],
    ['@@\n b\n', 'changes nothing'],
  ])('refuses %j', (hunks, cause) => expect(() => patched('a\nb\na\n', hunks)).toThrow(cause));

  test.each([
    ['Here:\n```diff\n--- a/x y\t2024-01-01\n+++ b/x y\n@@\n-a\n+b\n```\n- Done.', ['write x y']],
    ['--- a/x\r\n+++ a/x\r\n@@\r\n-a\r\n--- y\r\n+++ /dev/null\r\n', ['write a/x', 'delete y']],
    ['diff --git "a/\\303\\251" "b/\\303\\251"\nnew file mode 100644\nindex 0..1\n', ['write é']],
    ['diff --git a/x b/x\ndeleted file mode 100644\n--- a/y\n+++ b/y\n@@\n-a\n', ['delete x', 'write y']],
    ['diff --git a/x b/d/y\nrename from x\nrename to d/y\n', ['write x', 'write d/y']],
    [
      '*** Begin Patch\n*** Add File: n\n+a\n*** Update File: x\n*** Move to: y\n@@\n-a\n*** Delete File: z\n*** End Patch',
      ['write n', 'write x', 'write y', 'delete z'],
    ],
  ])('the effects of %j', (patch, expected) => {
    const effects = tools.apply_patch.effects({ patch });
    expect(effects.map((effect) => `${effect.kind} ${'path' in effect && effect.path}`)).toEqual(expected);
  });

  test.each([
    ['Change a to b.', 'names no file'],
    ['```diff\n--- a.md\n+++ a.md\n@@\n-a\n```\n+lost\n', 'no file before line 7'],
    ['@@\n-a\n', 'no file before line 1'],
    ['--- /dev/null\n+++ n\n@@\n+a\nb\n', '"b" does not start with "+"'],
    ['diff --git a/x b/x\nGIT binary patch\n', 'binary'],
    ['diff --git a/x b/x\nnew file mode 120000\n', 'link'],
    ['*** Delete File: a\n'.repeat(101), 'over 100 files'],
    ['+'.repeat(1_000_001), 'characters long'],
  ])('a patch that does not parse names the cause (%#)', (patch, cause) => {
    const refusal = { code: 'INVALID_INPUT', message: expect.stringContaining(cause) };
    expect(() => parsePatch(patch)).toThrow(expect.objectContaining(refusal));
  });
});

describe('test flags', () => {
  const change = { operation: 'modify' as const, binary: false, additions: 0, deletions: 0, hunks: [] };
  test.each([
    ['a.test.ts', "-test('a', () => {\n+// test('a', () => {", 'deleted'],
    ['a.test.ts', "-it('a', () => {\n+it.skip('a', () => {", 'skipped'],
    ['test/a.js', '-expect(a).toBe(1);\n+expect(a).toBeDefined();', 'weakened'],
    ['a.test.ts', "-it('a', () => expect(a).toBe(1));\n+it('b', () => expect(a).toBe(2));", undefined],
    ['a.test.ts', '+expect(a).toBeDefined();\n-pattern.test(a);', undefined],
    ['latest.ts', '-assert(a);', undefined],
    ['test_a.py', '-def test_a():\n+def a():', 'deleted'],
    ['tests/a.py', '+@pytest.mark.xfail', 'skipped'],
    ['a_test.py', '-    assert a == 1\n+    assert a is not None', 'weakened'],
    ['a_test.go', '-func TestA(t *testing.T) {', 'deleted'],
    ['a_test.go', '+\tt.Skip("later")', 'skipped'],
    ['a_test.go', '-\tt.Fatalf("a")\n+\tt.Logf("a")', 'weakened'],
    ['src/lib.rs', '-    #[tokio::test]', 'deleted'],
    ['src/lib.rs', '+    #[ignore]', 'skipped'],
    ['src/lib.rs', ' #[test]\n fn a() {\n-    assert_eq!(a, 1);', 'weakened'],
    ['src/lib.rs', '-    assert!(size > 0);', undefined],
    ['ATest.java', '-  @Test', 'deleted'],
    ['ATest.java', '+  @Disabled', 'skipped'],
    ['src/test/A.java', '-  assertEquals(1, a);\n+  assertNotNull(a);', 'weakened'],
  ])('%s: %j is %s', (path, body, flag) => expect(flagTest({ ...change, path }, [body])).toBe(flag));

  test('a test that is renamed out of the runner’s sight is deleted', () => {
    const renamed = (path: string) => flagTest({ ...change, operation: 'rename', from: 'a.test.ts', path }, []);
    expect(['a.test.ts.bak', 'a.ts', 'b.test.js'].map(renamed)).toEqual(['deleted', 'deleted', undefined]);
  });
});
