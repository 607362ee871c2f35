import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Defer } from './cleanup';

export type Files = Record<string, string | Uint8Array>;

/** A package whose one test fails until `greet` says "Hello". */
export const greeter = {
  'package.json': JSON.stringify({ name: 'greeter', scripts: { test: 'node check.js' } }),
  'greet.js': "exports.greet = (name) => 'Goodbye, ' + name;\n",
  'check.js': "require('assert').equal(require('./greet').greet('Ada'), 'Hello, Ada');\n",
};

export function tempFolder(defer: Defer) {
  // Only the native call expands a Windows short name, such as RUNNER~1.
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(tmpdir(), 'fpt-')));
  defer(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A folder of files, committed unless `git` is false, with an environment that shuts out the developer's own settings. */
export function createProject(defer: Defer, files: Files = greeter, { git: withGit = true } = {}) {
  const scratch = tempFolder(defer);
  const root = path.join(scratch, 'sample app');
  const gitConfig = path.join(scratch, 'gitconfig');
  fs.mkdirSync(root);
  fs.writeFileSync(
    gitConfig,
    '[user]\n\tname = Tester\n\temail = tester@example.com\n[init]\n\tdefaultBranch = main\n',
  );
  // No test reaches a public server, and Node 20 takes three times as long to start with extra certificates.
  const shutOut = /^(FORGEPILOT_|GIT_|OLLAMA_|NODE_EXTRA_CA_CERTS$)/;
  const inherited = Object.entries(process.env).filter(([name]) => !shutOut.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: gitConfig } as Record<string, string>;

  const project = {
    /** Beside the project, for data folders and files that must lie outside it. */
    scratch,
    root,
    env,
    path: (file: string) => path.join(root, file),
    exists: (file: string) => fs.existsSync(project.path(file)),
    read: (file: string) => fs.readFileSync(project.path(file), 'utf8'),
    write(file: string, content: string | Uint8Array) {
      fs.mkdirSync(path.dirname(project.path(file)), { recursive: true });
      fs.writeFileSync(project.path(file), content);
    },
    git: (...args: string[]) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }),
    commit() {
      project.git('add', '--all');
      project.git('commit', '--quiet', '--allow-empty', '--message', 'Save');
    },
  };
  for (const [file, content] of Object.entries(files)) project.write(file, content);
  if (withGit) {
    project.git('init', '--quiet');
    project.commit();
  }
  return project;
}

export type TestProject = ReturnType<typeof createProject>;

export function textOfAllFiles(folder: string) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  function read({ parentPath, name }: fs.Dirent) {
    try {
      return fs.readFileSync(path.join(parentPath, name), 'latin1');
    } catch (error) {
      // A worker that exits takes its record with it.
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
      throw error;
    }
  }
  return files.map(read).join('\n');
}
