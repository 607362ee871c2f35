// `npm run bench -- REPOSITORY [NAME]`: sets up what is missing, then runs the benchmarks, or only `search`,
// `worktrees` or `load`. `npm run bench -- gate`, or another of `needNoRepository`, runs only that one. See
// docs/performance.md.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ensureBrowser } from './bootstrap/browser.js';
import { prepare } from './bootstrap/build.js';
import { findOnPath, main, packageScript, SetupError, succeeds } from './bootstrap/run.js';
import { packExtension } from './vsix.js';

const needNoRepository = [
  'gate',
  'engine',
  'suite',
  'model-servers',
  'server',
  'window',
  'vscode',
  'install',
  'package',
  'fuzz',
  'endurance',
];

await main(() => {
  const [given = '', name = needNoRepository.includes(given) ? given : undefined] = process.argv.slice(2);
  const repository = given && path.resolve(process.env.INIT_CWD ?? '.', given);
  if (!needNoRepository.includes(name ?? '') && (!repository || !existsSync(path.join(repository, '.git')))) {
    throw new SetupError(
      'Name a large git repository that may be written to: npm run bench -- REPOSITORY, or give gate, engine, suite, model-servers, server, window, vscode, install, package, fuzz or endurance.',
    );
  }
  if ((name ?? 'search') === 'search' && !['rg', 'cindex'].every(findOnPath)) {
    throw new SetupError(
      'The search benchmark compares with rg and cindex. Debian has them as ripgrep and codesearch.',
    );
  }
  if (name === 'vscode' && !process.env.CODE_SERVER && !findOnPath('code-server')) {
    throw new SetupError(
      'The extension is run in code-server. Put it on PATH or name it in CODE_SERVER. To get it: micromamba create -p /tmp/code-server -c conda-forge code-server',
    );
  }
  const node = prepare();
  if (name === 'window' || name === 'vscode' || name === 'load') {
    const args = [
      packageScript('@playwright/test', 'playwright'),
      'test',
      '-c',
      `tests/bench/${name}`,
      '--grep-invert',
      'every screen',
    ];
    const env = {
      ...process.env,
      BENCH_REPOSITORY: repository,
      FORGEPILOT_BROWSER: ensureBrowser(node),
      ...(name === 'vscode' && { BENCH_VSIX: packExtension(node) }),
    };
    if (!succeeds(node, args, { env, stdio: ['ignore', 1, 2] })) process.exitCode = 1;
    return;
  }
  const only = name ? [`${name}.bench`] : [];
  const args = [packageScript('vitest', 'vitest'), 'run', '--config', 'tests/bench/vitest.config.ts', ...only];
  const env = { ...process.env, BENCH_REPOSITORY: repository };
  if (!succeeds(node, args, { env, stdio: ['ignore', 1, 2] })) process.exitCode = 1;
});
