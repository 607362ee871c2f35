import { splitHookLine } from '@shared/domain/hook-rules';
import { findScriptWords } from '@shared/domain/hook-scripts';
import { formatHookWords } from '@shared/domain/hook-terms';
import { describe, expect, test } from 'vitest';
import { type HookedCall, matchedName, occasionsOf } from '../../main/hooks/occasions';
import { verdictOf } from '../../main/hooks/verdict';
import { parseHooks } from '../../workers/exec/hooks/parse';

const settings = (hooks: object) => JSON.stringify({ permissions: { allow: ['Bash'] }, hooks }, null, 2);
const guard = (group: object, entry: object = {}) =>
  parseHooks(settings({ PreToolUse: [{ ...group, hooks: [{ type: 'command', command: 'x', ...entry }] }] }), 'f')[0]!;

describe('a command line', () => {
  test.each([
    ['"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh', ['${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh']],
    ['cd "$CLAUDE_PROJECT_DIR" && uv run a.py', ['uv', 'run', 'a.py']],
    ['node "${CLAUDE_PROJECT_DIR:-.}/my hooks/a.js"', ['node', '${CLAUDE_PROJECT_DIR}/my hooks/a.js']],
    ['python3 "$(git rev-parse --show-toplevel)/a.py"', ['python3', '${CLAUDE_PROJECT_DIR}/a.py']],
    ['bash ~/.claude/hooks/a.sh -c', ['bash', '${HOME}/.claude/hooks/a.sh', '-c']],
    ['npx prettier --write $CLAUDE_FILE_PATHS', ['npx', 'prettier', '--write', '{path}']],
    ['log ${tool} {{path}} {ok}', ['log', '{tool}', '{path}', '{ok}']],
    [`jq -e '.a | test("$(x)")'`, ['jq', '-e', '.a | test("$(x)")']],
  ])('%s is split, and reads back the same', (line, words) => {
    expect(splitHookLine(line)).toEqual(words);
    expect(splitHookLine(formatHookWords(words))).toEqual(words);
  });

  test.each([
    'jq -r .a | xargs fmt',
    'a && b',
    'a > log',
    'a "$(b)"',
    'a `b`',
    'a $TOKEN',
    'A=1 b',
    'bash -lc "a"',
    'a\nb',
  ])('%j needs a shell, and is told what to write', (command) =>
    expect(guard({}, { command }).problem).toMatch(/without a shell.*in a script/),
  );

  test('takes values as whole arguments only, and never as the program', () => {
    expect(() => splitHookLine('fmt --file={path}')).toThrow('whole argument');
    expect(() => splitHookLine('{path} x')).toThrow('names no program');
  });

  test.each([
    ['./guard src/a.js', ['./guard']],
    ['uv run --with x .claude/hooks/a.py', ['.claude/hooks/a.py']],
    ['node --import tsx scripts/a.ts {path}', ['scripts/a.ts']],
    ['npx eslint src/a.js', []],
    ['python3 -m pytest tests/a.py', []],
  ])('the scripts of %s', (line, scripts) => {
    const words = splitHookLine(line);
    expect(findScriptWords(words).map((at) => words[at])).toEqual(scripts);
  });
});

describe('a file of hooks', () => {
  const clean = settings({
    PreToolUse: [
      {
        matcher: 'Bash',
        hooks: [
          { type: 'command', command: 'a', timeout: 5000 },
          { type: 'prompt', prompt: 'Safe?' },
        ],
      },
    ],
    Stop: [{ hooks: [{ type: 'command', command: 'b', args: ['c d'] }] }],
    SessionStart: [{ hooks: [{ type: 'command', command: 'c' }] }],
    afterFileEdit: [{ command: './e.sh' }],
  });

  test('keeps what can run, and says why the rest cannot', () => {
    expect(parseHooks(clean, 'f')).toMatchObject([
      { event: 'PreToolUse', matcher: 'Bash', timeoutSeconds: 600, problem: null },
      { event: 'PreToolUse', problem: expect.stringContaining('"prompt"') },
      { event: 'TaskEnd', words: ['b', 'c d'] },
      { event: null, problem: expect.stringContaining('SessionStart') },
      { event: 'PostEdit', words: ['./e.sh'] },
    ]);
  });

  test('reads the same with a BOM, CRLF, comments and trailing commas', () => {
    const saved = `\ufeff// Mine\n${clean.replace(/\n}$/, ',\n}')}`.replaceAll('\n', '\r\n');
    expect(parseHooks(saved, 'f')).toEqual(parseHooks(clean, 'f'));
  });

  test('loses no guard to a repeated field, and names the line of a fault', () => {
    const twice = '{"hooks": {"PreToolUse": [{"command": "a"}]}, "hooks": {"PreToolUse": [{"command": "b"}]}}';
    expect(parseHooks(twice, 'f').map(({ command }) => command)).toEqual(['a', 'b']);
    expect(() => parseHooks('{\n"hooks": {\n"a" 1}}', 'f')).toThrow('f cannot be read: line 3');
  });
});

describe('matching', () => {
  const push = { name: 'run_command', args: { program: 'env', args: ['A=1', 'git', 'push'] } };
  const patch = '--- a/a.ts\n+++ b/a.ts\n@@\n-1\n+2\n--- /dev/null\n+++ b/docs/b.md\n@@\n+new\n';
  const patching = { name: 'apply_patch', args: { patch } };
  const namesOf = (group: object, call: HookedCall) =>
    occasionsOf(call, [{ kind: 'test', program: 'npm', args: ['test'] }]).map((one) => matchedName(guard(group), one));

  test.each<[object, HookedCall, (string | undefined)[]]>([
    [{ matcher: 'Bash' }, push, ['Bash']],
    [{ matcher: 'ｂａｓｈ.' }, push, ['Bash']],
    [{ matcher: 'run_command' }, push, ['run_command']],
    [{ matcher: 'Edit|Write' }, push, [undefined]],
    [{ matcher: 'Bash' }, { name: 'run_check', args: { kind: 'test' } }, ['Bash']],
    [{ if: 'Bash(git push *)' }, push, ['Bash']],
    [{ matcher: 'Bash(git commit:*)' }, push, [undefined]],
    [{ matcher: 'Edit|Write' }, patching, ['Edit', 'Write']],
    [{ paths: '*.md' }, patching, [undefined, 'Write']],
    [{ matcher: 'Edit' }, { name: 'rename_file', args: { from: 'a', to: 'b' } }, ['Edit', 'Edit']],
    [{ matcher: 'WebFetch' }, { name: 'web_fetch', args: { url: 'x' } }, ['WebFetch']],
    [{ matcher: 'mcp__db__.*' }, { name: 'db_drop', args: {}, mcp: { server: 'db', tool: 'drop' } }, ['mcp__db__drop']],
    [
      { matcher: 'mcp__plugin_kit_db__.*' },
      { name: 'x', args: {}, mcp: { server: 'kit.db', tool: 'drop' } },
      ['mcp__plugin_kit_db__drop'],
    ],
    [{ paths: 'docs/' }, patching, [undefined, 'Write']],
    [{ paths: './docs' }, patching, [undefined, 'Write']],
    [{ paths: 'doc' }, patching, [undefined, undefined]],
    [{ if: 'WebFetch(domain:a.test)' }, { name: 'web_fetch', args: { url: 'https://WWW.%61.test./' } }, ['WebFetch']],
    [{ if: 'WebFetch(domain:a.test)' }, { name: 'web_fetch', args: { url: 'https://data.test/' } }, [undefined]],
    [{ matcher: 'Edit[' }, push, ['Bash']],
  ])('%j', (group, call, names) => expect(namesOf(group, call)).toEqual(names));
});

test.each([
  [0, '', 'passed'],
  [1, '', 'blocked'],
  [2, '{"hookSpecificOutput": {"permissionDecision": "allow"}}', 'blocked'],
  [0, 'Checking\n{\n  "hookSpecificOutput": {"permissionDecision": "deny"}\n}\n', 'blocked'],
  [0, '{"decision": "block"}\nDone', 'blocked'],
  [0, '{"permission": "deny"}', 'blocked'],
  [0, '{"continue": false}', 'blocked'],
  [0, '{"decision": "block", "reason": "a "quoted" word"}', 'blocked'],
  [0, '{"hookSpecificOutput": {"updatedInput": {"command": "safer"}}}', 'blocked'],
  [0, '{"hookSpecificOutput": {"permissionDecision": "ask"}}', 'asked'],
  [0, '{"decision": "approve"}', 'passed'],
])('a guard that exits with %i and prints %j has %s', (exitCode, stdout, outcome) => {
  const ending = { exitCode, stdout, stderr: '', error: null, denials: [] };
  expect(verdictOf(ending, true, { command: 'given' }).outcome).toBe(outcome);
});
