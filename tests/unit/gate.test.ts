import { defaultAccess } from '@shared/domain/access';
import { parseCommandLine } from '@shared/domain/command-line';
import { builtInPolicy } from '@shared/domain/policy';
import { describe, expect, test } from 'vitest';
import { decide } from '../../main/gate/decide';
import type { Permissions, ResolvedEffect } from '../../main/gate/facts';
import { fileMatcher, grantOf } from '../../main/gate/grant';
import { resolveEffect } from '../../main/tools/effects';

const grant = {
  files: ['src/*.js', '.env', 'ci/**'],
  commands: ['node build.js', 'cargo build', 'cat /etc/os-release'],
  highRisk: [],
  refused: [],
  forbiddenFiles: ['src/keep.js'],
  forbiddenCommands: ['cargo doc'],
};
const usual: Permissions = {
  trust: 'commands',
  userRole: 'operator',
  approval: 'balanced',
  grant,
  checks: [{ kind: 'test', program: 'npm', args: ['test'] }],
  access: defaultAccess,
  policy: builtInPolicy,
  permits: [],
  offline: false,
};
const read = (path): ResolvedEffect => ({ kind: 'read', path });
const write = (path): ResolvedEffect => ({ kind: 'write', path });
const remove = (path): ResolvedEffect => ({ kind: 'delete', path });
function run(line, cwd = '.', missing: string[] = []): ResolvedEffect {
  const command = parseCommandLine(line);
  const operands = command.args.flatMap((arg, index) =>
    arg.startsWith('-') ? [] : { index, path: arg.startsWith('/') ? null : arg, isMissing: missing.includes(arg) },
  );
  return { kind: 'command', ...command, cwd, operands };
}
const access = (changes) => ({ access: { ...defaultAccess, ...changes } });
const policy = (changes) => ({ policy: { ...builtInPolicy, ...changes } });
const permit = (action, subject) => ({ permits: [{ action, subject }] });
const rule = (subject, cwd?) => access({ rules: [{ action: 'command', subject, cwd }] });
const check = (line): Partial<Permissions> => ({ checks: [{ kind: 'test', ...parseCommandLine(line) }] });
const [auto, strict] = [{ approval: 'auto' }, { approval: 'strict' }] as const;

function outcome(effects: ResolvedEffect[], changes: Partial<Permissions> = {}) {
  const decision = decide(effects, { ...usual, ...changes });
  return decision.verdict === 'deny' ? decision.code : decision.verdict === 'ask' ? decision.why : 'allow';
}

const SECRET = 'SENSITIVE_FILE_ACCESS_DENIED';
const NO_TOOL = 'TOOL_NOT_ALLOWED';
const NO_COMMAND = 'COMMAND_NOT_ALLOWED';

test.each<[string, ResolvedEffect, Partial<Permissions>, string]>([
  ['a read before the plan', read('a.js'), { grant: null, trust: 'read-only', userRole: 'viewer' }, 'allow'],
  ['a read, strictly', read('a.js'), strict, 'allow'],
  ['a read of a secret', read('app/.ENV.local'), auto, 'sensitiveFile'],
  [
    'a read of a secret that the project names',
    read('Vault/a'),
    access({ sensitivePaths: ['vault/'] }),
    'sensitiveFile',
  ],
  ['an approved read of a private key', read('tls/site.pem'), permit('read', 'tls/site.pem'), SECRET],
  ['a read of an example', read('.env.example'), {}, 'allow'],
  ['a read of source about secrets', read('src/credentials.ts'), {}, 'allow'],
  ['a read of a forbidden file', read('HR/pay.csv'), access({ forbiddenPaths: ['hr/'] }), NO_TOOL],
  [
    'a read that a project takes back from the policy',
    read('a.csv'),
    { ...access({ forbiddenPaths: ['!a.csv'] }), ...policy({ denyPaths: ['*.csv'] }) },
    NO_TOOL,
  ],
  ['a read outside the readable paths', read('web/a.js'), access({ readablePaths: ['apps/api/'] }), NO_TOOL],
  ['a folder on the way to them', read('apps'), access({ readablePaths: ['apps/api/'] }), 'allow'],

  ['a planned write', write('src/a.js'), {}, 'allow'],
  ['a planned write of a secret', write('.env'), permit('write', '.env'), SECRET],
  ['a write before the plan', write('src/a.js'), { grant: null, ...auto }, 'PLAN_NOT_APPROVED'],
  ['a planned write, strictly', write('src/a.js'), strict, 'strictMode'],
  ['a planned write by a viewer', write('src/a.js'), { userRole: 'viewer' }, NO_TOOL],
  ['a planned write after trust is withdrawn', write('src/a.js'), { trust: 'read-only' }, 'PROJECT_NOT_TRUSTED'],
  ['a planned write that the user forbade', write('src/keep.js'), permit('write', 'src/keep.js'), NO_TOOL],
  ['a planned write outside the writable paths', write('src/a.js'), access({ writablePaths: ['lib/'] }), NO_TOOL],
  ['a planned write to CI', write('ci/Jenkinsfile'), auto, 'protectedFile'],
  ['a write to a workflow', write('.GitHub/workflows/a.yml'), auto, 'protectedFile'],
  ['a ticked write to CI', write('ci/Jenkinsfile'), permit('write', 'ci/Jenkinsfile'), 'allow'],
  ['an unplanned write', write('src/deep/a.js'), {}, 'unplannedFile'],
  ['an unplanned write, on auto', write('README.md'), auto, 'allow'],
  ['a planned deletion, on auto', remove('src/a.js'), auto, 'deletion'],
  ['a ticked deletion', remove('src/a.js'), permit('delete', 'src/a.js'), 'allow'],
  ['a deletion where a write was allowed', remove('src/a.js'), permit('write', 'src/a.js'), 'deletion'],

  ['a check', run('npm test'), {}, 'allow'],
  ['a check by a developer', run('npm test'), { userRole: 'developer' }, 'allow'],
  ['a check before the plan', run('npm test'), { grant: null }, 'PLAN_NOT_APPROVED'],
  ['a check, strictly', { kind: 'check', check: 'test' }, strict, 'strictMode'],
  ['a check without trust', { kind: 'check', check: 'test' }, { trust: 'write' }, 'PROJECT_NOT_TRUSTED'],
  ['a check that the policy denies', { kind: 'check', check: 'test' }, policy({ denyShell: ['npm'] }), NO_COMMAND],
  ['a check of one file', run('npm test -- cart.test.js'), {}, 'allow'],
  ['a check of a file elsewhere', run('npm test -- /tmp/a.js'), {}, 'outsideWorkspace'],
  ['a check with another shell', run('npm test --script-shell=./x'), {}, 'unplannedCommand'],
  ['changed scripts', { kind: 'scripts', digest: 'b' }, { ...auto, ...permit('scripts', 'a') }, 'changedScript'],

  ['a planned command', run('node build.js'), {}, 'allow'],
  ['a planned command by a developer', run('node build.js'), { userRole: 'developer' }, NO_TOOL],
  ['a planned command in another folder', run('node build.js', 'vendor'), {}, 'unplannedCommand'],
  ['a planned unknown command with more', run('node build.js --wipe'), {}, 'unplannedCommand'],
  ['a planned build with more', run('cargo build --release'), {}, 'allow'],
  ['a planned read outside', run('cat /etc/os-release'), {}, 'allow'],
  ['a namesake of a planned program', run('./node build.js'), {}, 'unplannedCommand'],
  ['a read-only command', run('git log -3'), {}, 'allow'],
  ['a read-only command, strictly', run('ls'), strict, 'strictMode'],
  ['a read-only command on a secret', run('cat .env'), auto, SECRET],
  ['a read-only command outside', run('cat /etc/passwd'), auto, 'outsideWorkspace'],
  ['a denied program behind npx', run('npx -y prisma@6 db push'), policy({ denyShell: ['prisma'] }), NO_COMMAND],
  ['a denied program behind uv', run('uv run -q alembic upgrade'), policy({ denyShell: ['alembic'] }), NO_COMMAND],
  ['a denied module', run('python -u -m pip install x'), policy({ denyShell: ['pip install'] }), NO_COMMAND],
  ['a check that is told to rewrite files', run('npm test -- -u'), {}, 'unplannedCommand'],
  ['a check that needs a shell', run('sh -c ls'), { ...check('sh -c ls'), userRole: 'developer' }, 'allow'],
  ['a check in a container', run('docker run tests'), check('docker run tests'), 'allow'],
  ["a push as a developer's check", run('git push'), { ...check('git push'), userRole: 'developer' }, NO_TOOL],
  ['the same by its kind', { kind: 'check', check: 'test' }, { ...check('git push'), userRole: 'developer' }, NO_TOOL],
  ['a critical command as a check', run('sudo make test'), check('sudo make test'), NO_COMMAND],
  ['a critical check by its kind', { kind: 'check', check: 'test' }, check('sudo make test'), NO_COMMAND],
  ['a search for a word like a key file', run('grep -rn event.key src', '.', ['event.key']), {}, 'allow'],
  ['a search for a route', run('rg /api/users src', '.', ['/api/users']), {}, 'allow'],
  ['a count beside a readable file', run('head -n 5 src/a', '.', ['5']), access({ readablePaths: ['src/'] }), 'allow'],
  ['a check named like a forbidden folder', run('npm test'), access({ forbiddenPaths: ['test/'] }), 'allow'],
  ['a check of a forbidden folder', run('npm test -- hr'), access({ forbiddenPaths: ['hr/'] }), NO_TOOL],
  ['the history of a deleted secret', run('git log -p -- .env', '.', ['.env']), {}, SECRET],
  ['a commit that may hold denied files', run('git show HEAD'), policy({ denyPaths: ['hr/'] }), 'unplannedCommand'],
  ['its patches, on auto', run('git log -p'), { ...access({ forbiddenPaths: ['hr/'] }), ...auto }, 'unplannedCommand'],
  ['its subjects alone', run('git log --oneline -5'), policy({ denyPaths: ['hr/'] }), 'allow'],
  ['a commit where nothing is denied', run('git show HEAD'), {}, 'allow'],
  ['a search past the readable paths', run('rg x', '.', ['x']), access({ readablePaths: ['a/'] }), 'unplannedCommand'],
  [
    'a planned formatter with more',
    run('black a.py .'),
    { grant: { ...grant, commands: ['black a.py'] } },
    'unplannedCommand',
  ],
  ['an unplanned formatter', run('prettier --write .'), {}, 'unplannedCommand'],
  ['an unplanned formatter, on auto', run('prettier --write .'), auto, 'allow'],
  ['an unknown command, on auto', run('node other.js'), auto, 'unplannedCommand'],
  ['a forbidden command in a wrapper', run('timeout 9 cargo -q doc'), auto, NO_COMMAND],
  ['a push in the grant', run('git push'), { grant: { ...grant, commands: ['git push'] } }, 'highRiskCommand'],
  ['a ticked install', run('npm install'), permit('command', 'npm install'), 'allow'],
  ['a ticked install with more', run('npm install left-pad'), permit('command', 'npm install'), 'highRiskCommand'],
  ['a ticked install, offline', run('npm install'), { ...permit('command', 'npm install'), offline: true }, NO_COMMAND],
  ['a saved rule', run('node gen.js', 'web'), rule('node gen.js', 'web'), 'allow'],
  ['a saved rule of another folder', run('node gen.js'), rule('node gen.js', 'web'), 'unplannedCommand'],
  ['a saved rule, strictly', run('node gen.js'), { ...rule('node gen.js'), ...strict }, 'strictMode'],
  ['a saved rule for sudo', run('sudo ls'), rule('sudo ls'), NO_COMMAND],
  ['a shell string', run('sh -c ls'), {}, NO_COMMAND],

  ['a variable', { kind: 'variable', name: 'TOKEN' }, auto, NO_COMMAND],
  ['a granted variable', { kind: 'variable', name: 'TOKEN' }, access({ grantedVariables: ['TOKEN'] }), 'allow'],
  ['a lifted restriction', { kind: 'lift', restriction: 'network' }, auto, 'liftRestriction'],
  ['the network, offline', { kind: 'lift', restriction: 'network' }, { offline: true }, NO_COMMAND],
])('%s', (_name, effect, changes, expected) => {
  expect(outcome([effect], changes)).toBe(expected);
});

test('the strictest effect of a call decides, and an approval covers each that asks', () => {
  expect(outcome([write('b.js'), write('id_rsa')])).toBe(SECRET);
  expect(decide([write('src/a.js'), write('b.js'), remove('c.js')], usual)).toMatchObject({
    why: 'deletion',
    risk: 'high',
    permits: [
      { action: 'write', subject: 'b.js' },
      { action: 'delete', subject: 'c.js' },
    ],
  });
});

test('the disk tells a path from a pattern', async () => {
  const args = ['package.json', 'event.key', '/no-such-top/users', '/usr/no-such-file', '../no-such-file'];
  const effect = await resolveEffect(process.cwd(), { kind: 'command', program: 'grep', args, cwd: '.' });
  const missing = [false, true, process.platform !== 'win32', false, false];
  expect(effect).toMatchObject({ operands: missing.map((isMissing) => ({ isMissing })) });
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
      highRisk: [{ action: 'command', subject: 'npm install' }],
      refused: ['npm test && rm x', 'sudo ls', 'CI=1 npm test'],
      forbiddenFiles: [],
      forbiddenCommands: [],
    });
  });

  test("leaves out what the policy and the project's access refuse", () => {
    const plan = { goal: 'g', steps: [step('edit', ['a.js', 'hr/a.js', 'web/a.js', 'w*/*.js'], ['make'])] };
    const standing = {
      ...policy({ denyShell: ['make'], denyPaths: ['hr/'] }),
      ...access({ writablePaths: ['/a.js', 'hr/'] }),
    };
    expect(grantOf(plan, {}, standing)).toMatchObject({ files: ['a.js', 'w*/*.js'], refused: ['make'] });
  });

  test('offers single high-risk files to tick, and drops secrets and what the user forbade', () => {
    const files = ['Dockerfile', '.github/workflows/*.yml', '.env', 'gen/a.js', 'a.js'];
    const plan = { goal: 'g', steps: [step('edit', files, ['make gen'])], filesToDelete: ['old.js', 'old/*'] };
    expect(grantOf(plan, { forbiddenFiles: ['gen/'], forbiddenCommands: ['make'] })).toMatchObject({
      files: ['a.js'],
      commands: [],
      refused: ['make gen'],
      highRisk: [
        { action: 'delete', subject: 'old.js' },
        { action: 'write', subject: 'Dockerfile' },
      ],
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
    expect(fileMatcher({ files: [pattern] })(file)).toBe(expected);
  });
});

test('a lifted restriction holds for its own command alone', () => {
  const [lift, given] = [
    { kind: 'lift', restriction: 'network' } as const,
    { permits: [{ action: 'lift', subject: 'network', for: 'npm test' }] },
  ];
  expect(outcome([run('npm test'), lift], given)).toBe('allow');
  expect(outcome([run('node build.js'), lift], given)).toBe('liftRestriction');
});

test.each(['sed -i s/a/b/ Dockerfile', 'cp ci.yml .github/workflows/'])('%s is high-risk even when planned', (line) => {
  const steps = [
    { title: 't', kind: 'command', expectedFiles: [], expectedCommands: [line, "node a.js '' /a ../b ."] },
  ];
  expect(grantOf({ goal: 'g', steps })).toMatchObject({
    commands: [expect.any(String)],
    highRisk: [{ subject: line }],
  });
  expect(outcome([run(line)], { grant: { ...grant, commands: [line] } })).toBe('protectedFile');
  expect(outcome([run(line)], permit('command', line))).toBe('allow');
});
