import { parseCommandLine } from '@shared/domain/command-line';
import type { Effect } from '@shared/tools/define';
import { describe, expect, test } from 'vitest';
import { classifyCommand } from '../../main/gate/command-risk';
import { decide, type Permissions } from '../../main/gate/decide';
import { fileMatcher, grantOf } from '../../main/gate/grant';
import { Redactor } from '../../main/gate/redact';

const usual: Permissions = {
  trust: 'commands',
  userRole: 'developer',
  approval: 'balanced',
  grant: { files: ['src/*.js', '.env'], commands: ['node build.js'] },
  checks: [{ kind: 'test', program: 'npm', args: ['test'] }],
};
const read = (path): Effect => ({ kind: 'read', path });
const write = (path): Effect => ({ kind: 'write', path });
const run = (line, cwd = '.'): Effect => ({ kind: 'command', ...parseCommandLine(line), cwd });

function outcome(effects: Effect[], changes: Partial<Permissions> = {}) {
  const decision = decide(effects, { ...usual, ...changes });
  return decision.verdict === 'deny' ? decision.code : decision.verdict === 'ask' ? decision.why : 'allow';
}

test.each<[string, Effect, Partial<Permissions>, string]>([
  ['a read before the plan', read('a.js'), { grant: null, trust: 'read-only', userRole: 'viewer' }, 'allow'],
  ['a read of a secret', read('app/.ENV.local'), {}, 'SENSITIVE_FILE_ACCESS_DENIED'],
  ['a read of an example', read('.env.example'), {}, 'allow'],
  ['a read of source about secrets', read('src/credentials.ts'), {}, 'allow'],
  ['a planned write of a secret', write('.env'), {}, 'SENSITIVE_FILE_ACCESS_DENIED'],
  ['a write before the plan', write('src/a.js'), { grant: null, approval: 'auto' }, 'PLAN_NOT_APPROVED'],
  ['a check before the plan', run('npm test'), { grant: null }, 'PLAN_NOT_APPROVED'],
  ['a planned write', write('src/a.js'), {}, 'allow'],
  ['a planned write, strictly', write('src/a.js'), { approval: 'strict' }, 'strictMode'],
  ['a planned write by a viewer', write('src/a.js'), { userRole: 'viewer' }, 'TOOL_NOT_ALLOWED'],
  ['a planned write after trust is withdrawn', write('src/a.js'), { trust: 'read-only' }, 'PROJECT_NOT_TRUSTED'],
  ['an unplanned write', write('src/deep/a.js'), {}, 'unplannedFile'],
  ['an unplanned write, on auto', write('README.md'), { approval: 'auto' }, 'allow'],
  ['a planned deletion, on auto', { kind: 'delete', path: 'src/a.js' }, { approval: 'auto' }, 'deletion'],
  ['a check', run('npm test'), {}, 'allow'],
  ['a check, strictly', { kind: 'check', check: 'test' }, { approval: 'strict' }, 'strictMode'],
  ['a check without trust', { kind: 'check', check: 'test' }, { trust: 'write' }, 'PROJECT_NOT_TRUSTED'],
  ['a check with more arguments', run('npm test -- --update'), {}, 'unplannedCommand'],
  ['a planned command', run('node build.js'), {}, 'allow'],
  ['a planned command in another folder', run('node build.js', 'vendor'), {}, 'unplannedCommand'],
  ['a namesake of a planned program', run('./node build.js'), {}, 'unplannedCommand'],
  ['an unplanned command, on auto', run('node other.js'), { approval: 'auto' }, 'unplannedCommand'],
  ['a push', run('git push'), { grant: { files: [], commands: ['git push'] } }, 'highRiskCommand'],
  ['a shell string', run('sh -c ls'), {}, 'COMMAND_NOT_ALLOWED'],
])('%s', (_name, effect, changes, expected) => {
  expect(outcome([effect], changes)).toBe(expected);
});

test('the strictest effect of a call decides', () => {
  expect(outcome([write('src/a.js'), write('b.js')])).toBe('unplannedFile');
  expect(outcome([write('b.js'), write('id_rsa')])).toBe('SENSITIVE_FILE_ACCESS_DENIED');
});

test.each([
  ['cargo test', 'ordinary'],
  ['git diff HEAD', 'ordinary'],
  ['bash scripts/test.sh', 'ordinary'],
  ['python -m pytest -q', 'ordinary'],
  ['"/opt/my tools/lint" .', 'ordinary'],
  ['pnpm exec prettier -w src', 'ordinary'],
  ['npm run update', 'ordinary'],
  ['npm exec cowsay', 'high'],
  ['pnpm --filter web add vue', 'high'],
  ['uv run pip install x', 'high'],
  ['git stash', 'high'],
  ['git -c core.pager=x log', 'high'],
  ['git log --output=x', 'high'],
  ['npm install left-pad', 'high'],
  ['python3 -m pip install x', 'high'],
  ['yarn', 'high'],
  ['env node x.js', 'high'],
  ['/usr/bin/SUDO ls', 'critical'],
  ['timeout 5 sudo ls', 'critical'],
  ['bash -lc ls', 'shellString'],
  ['env sh -c ls', 'shellString'],
  ['cmd.exe /c dir', 'shellString'],
  ['"npm test"', 'shellString'],
  ['npm test "&&" ls', 'shellString'],
])('%s is %s', (line, expected) => {
  expect(classifyCommand(parseCommandLine(line))).toBe(expected);
});

describe('a grant', () => {
  const step = (kind, expectedFiles, expectedCommands: string[] = []) => ({
    title: 't',
    kind,
    expectedFiles,
    expectedCommands,
  });

  test('holds only what the gate would let through unasked', () => {
    const files = ['./src/a.js', 'docs/', 'lib\\b.js', '../up.js', '/etc/hosts', '', '*a*a*a*a*a*b'];
    const commands = ['npm  run "build"', 'npm test && rm x', 'sudo ls', 'npm install', 'CI=1 npm test'];
    const steps = [step('analyze', ['only-read.js']), step('edit', files, commands)];
    expect(grantOf({ goal: 'g', steps, filesToCreate: ['new.js'], filesToChange: ['src/a.js'] })).toEqual({
      files: ['src/a.js', 'docs/**', 'lib/b.js', 'new.js'],
      commands: ['npm run build'],
    });
  });

  test.each([
    ['app/(shop)/[id]/*.tsx', 'app/(shop)/[id]/page.tsx', true],
    ['app/[id]/page.tsx', 'app/i/page.tsx', false],
    ['src/**/*.{ts,vue}', 'src/a/.b/c.vue', true],
    ['routes/+page.*', 'routes/+page.svelte', true],
    ['routes/$id@(x).*', 'routes/$id@(x).ts', true],
    ['!a.js', 'b.js', false],
    ['*.js', 'src/a.js', false],
  ])('of %s and the file %s: %s', (pattern, file, expected) => {
    expect(fileMatcher({ files: [pattern], commands: [] })(file)).toBe(expected);
  });
});

test('keys and tokens are masked, and placeholder keys are not', () => {
  const token = `ghp_${'a'.repeat(36)}`;
  const redactor = new Redactor();
  for (const key of ['long-model-key-1', 'none', null]) redactor.remember(key);
  expect(redactor.redact(`none long-model-key-1 b ${token}`)).toBe('none [redacted] b [redacted]');
});
