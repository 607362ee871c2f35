import { devNull } from 'node:os';
import path from 'node:path';
import { simpleGit } from 'simple-git';
import which from 'which';
import { clipEnd } from '../domain/clip';
import { ForgeError } from '../errors';

type Variables = Record<string, string>;

/** Output is held in memory, and this much still fits in a string. */
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** Git names its cause in the first few lines. */
const MAX_CAUSE_LENGTH = 1000;
/** After git's exit. A worker that stalls this long has been taken for hung and ended. */
const OUTPUT_GRACE_MS = 30_000;
/** The first release that takes settings from the environment, without which none below would hold. */
const OLDEST_GIT = { major: 2, minor: 31 };
const HOW_TO_INSTALL = 'Install git from https://git-scm.com/downloads or with your package manager, then try again.';

const pinnedSettings: Variables = {
  'core.hooksPath': devNull,
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'core.safecrlf': 'false',
  'core.splitIndex': 'false',
  'core.ignoreStat': 'false',
  'core.longpaths': 'true',
  'index.sparse': 'false',
  'safe.bareRepository': 'explicit',
  'submodule.recurse': 'false',
  // Git LFS has its own HTTP client, which would download an object that it lacks.
  'lfs.url': 'file:///dev/null/no-downloads',
  'worktree.useRelativePaths': 'false',
  'color.ui': 'never',
  'commit.gpgSign': 'false',
  'log.showSignature': 'false',
  'i18n.commitEncoding': 'UTF-8',
  'i18n.logOutputEncoding': 'UTF-8',
  'diff.suppressBlankEmpty': 'false',
};

const pinnedVariables: Variables = {
  LC_ALL: 'C',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  // A partial clone would otherwise fetch on demand, through whatever program the repository names.
  GIT_ALLOW_PROTOCOL: 'none',
};

const ownIdentity: Variables = {
  GIT_AUTHOR_NAME: 'ForgePilot',
  GIT_AUTHOR_EMAIL: 'forgepilot@localhost',
  GIT_COMMITTER_NAME: 'ForgePilot',
  GIT_COMMITTER_EMAIL: 'forgepilot@localhost',
};

const showsDiffs = new Set(['diff-tree', 'diff-files', 'log']);
const describesInstallation =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+)|ATTR_NOSYSTEM|EXEC_PATH|CEILING_DIRECTORIES)$/;

export interface GitCallOptions {
  /** Must not be empty: simple-git would leave git waiting for it. */
  input?: string | Buffer;
  /** Exit codes that are answers, not failures. */
  accepts?: (exitCode: number) => boolean;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

export function gitFailure(command: string, cause: string): ForgeError {
  return new ForgeError('GIT_OPERATION_FAILED', `git ${command} failed: ${clipEnd(cause.trim(), MAX_CAUSE_LENGTH)}`, {
    detail: 'Remove the cause that git names, then try again.',
    recoverable: true,
  });
}

/** The one way to run git: no hooks, no prompts, no network, and output that personal settings do not alter. */
export class Git {
  private constructor(
    private readonly cwd: string,
    private readonly env: Variables,
    private readonly signal?: AbortSignal,
  ) {}

  /** Drops the variables that would lead git to another repository, as they do when we are started from a hook. */
  static in(cwd: string, env: Variables): Git {
    const kept = Object.entries(env).filter(([name]) => !/^GIT_/i.test(name) || describesInstallation.test(name));
    return new Git(cwd, { ...Object.fromEntries(kept), ...pinnedVariables, ...ownIdentity }).withSettings(
      pinnedSettings,
    );
  }

  withVariables(variables: Variables): Git {
    return new Git(this.cwd, { ...this.env, ...variables }, this.signal);
  }

  /** Ends the calls under way, and refuses later ones, once the signal is aborted. */
  withSignal(signal: AbortSignal): Git {
    return new Git(this.cwd, this.env, signal);
  }

  withWorkTree(folder: string): Git {
    return new Git(folder, { ...this.env, GIT_WORK_TREE: folder }, this.signal);
  }

  /** Commits under the name and address in the user's git settings. Without this, git would guess missing ones. */
  asUser(): Git {
    const env = Object.entries(this.env).filter(([name]) => !(name in ownIdentity));
    return new Git(this.cwd, Object.fromEntries(env), this.signal).withSettings({ 'user.useConfigOnly': 'true' });
  }

  /** A setting as the user's own git would read it, whatever is pinned here. */
  async configured(key: string, type?: 'bool' | 'path'): Promise<string | undefined> {
    const query = ['config', '-z', '--show-scope', ...(type ? [`--type=${type}`] : []), '--get-all', key];
    const fields = await this.list(query, { accepts: (exitCode) => exitCode === 1 });
    return fields.findLast((_, index) => index % 2 === 1 && fields[index - 1] !== 'command');
  }

  /** Appends to the settings in the environment, where the user may have put `safe.directory`. */
  withSettings(settings: Variables): Git {
    let count = Number(this.env.GIT_CONFIG_COUNT) || 0;
    const variables: Variables = {};
    for (const [key, value] of Object.entries(settings)) {
      variables[`GIT_CONFIG_KEY_${count}`] = key;
      variables[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    return this.withVariables({ ...variables, GIT_CONFIG_COUNT: String(count) });
  }

  /** Turns off the filters that the repository defines. The user's own stay, or every LFS file would look changed. */
  async withoutRepositoryFilters(): Promise<Git> {
    const query = ['config', '-z', '--show-scope', '--get-regexp', '^filter\\..*\\.(clean|smudge|process)$'];
    const fields = await this.list(query, { accepts: (exitCode) => exitCode === 1 });
    const lacksLfs = fields.length > 0 && !(await this.findProgram('git-lfs'));
    const usersOwn: Variables = {};
    const settings: Variables = {};
    for (let index = 0; index < fields.length; index += 2) {
      const [key = '', ...value] = (fields[index + 1] ?? '').split('\n');
      const filter = key.slice(0, key.lastIndexOf('.'));
      const isRepositorys = fields[index] === 'local' || fields[index] === 'worktree';
      if (isRepositorys || (lacksLfs && filter === 'filter.lfs')) {
        settings[key] = usersOwn[key] ?? '';
        if (!settings[key]) settings[`${filter}.required`] = 'false';
      } else usersOwn[key] = value.join('\n');
    }
    return this.withSettings(settings);
  }

  async checkVersion(): Promise<void> {
    const version = await this.text(['version']);
    const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
    if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return;
    const message = `ForgePilot needs git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later, and found ${version}.`;
    throw new ForgeError('GIT_OPERATION_FAILED', message, { detail: HOW_TO_INSTALL, recoverable: true });
  }

  async run([command = '', ...rest]: string[], { input, accepts }: GitCallOptions = {}): Promise<GitResult> {
    const overflow = new AbortController();
    let outputBytes = 0;
    let isOutputWhole = false;
    let result: GitResult | undefined;
    const client = simpleGit({
      baseDir: this.cwd,
      binary: await this.requireGit(),
      // Its guards are for callers that pass on strangers' settings. These are ours and the user's.
      allowEnvironment: Object.keys(this.env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeOutputPath: true, allowUnsafeCustomBinary: true },
      abort: this.signal ? AbortSignal.any([overflow.signal, this.signal]) : overflow.signal,
      // By default it stops reading soon after the exit, which cuts output short on a busy machine. With `false`,
      // it would race each call against one promise that never settles, and so keep them all.
      completion: { onClose: true, onExit: OUTPUT_GRACE_MS },
      input: () => input,
      // The only place where it hands over the exit code and undecoded bytes.
      errors(_error, { exitCode, stdOut, stdErr }) {
        result = { exitCode, stdout: Buffer.concat(stdOut.splice(0)), stderr: Buffer.concat(stdErr).toString() };
        return undefined;
      },
    });
    await client
      .env(this.env)
      .outputHandler((_name, stdout) => {
        stdout.on('data', (chunk: Buffer) => (outputBytes += chunk.length) > MAX_OUTPUT_BYTES && overflow.abort());
        stdout.on('end', () => (isOutputWhole = true));
        // It waits 50 ms for late output after a call that printed nothing, although the stream has ended by then.
        stdout.on('end', () => stdout.emit('data', Buffer.alloc(0)));
      })
      .raw([command, ...(showsDiffs.has(command) ? ['--no-ext-diff', '--no-textconv'] : []), ...rest])
      .catch((error: Error) => Promise.reject(gitFailure(command, error.message)));

    if (this.signal?.aborted) throw new ForgeError('CANCELLED', `git ${command} was stopped.`, { recoverable: true });
    if (!result || overflow.signal.aborted) {
      throw gitFailure(command, `its output is larger than ${MAX_OUTPUT_BYTES / 1024 / 1024} MB.`);
    }
    if (result.exitCode === 0 || accepts?.(result.exitCode)) {
      if (result.exitCode >= 0 && !isOutputWhole) throw gitFailure(command, 'its output did not end.');
      return result;
    }
    // A negative code is the system's reason for not starting the program, and comes with a stack trace.
    if (result.exitCode < 0) throw gitFailure(command, result.stderr.split('\n')[0] ?? '');
    throw gitFailure(command, result.stderr || `it ended with ${result.exitCode ?? 'a signal'}.`);
  }

  /** The output without its last newline. */
  async text(args: string[], options?: GitCallOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, '');
  }

  /** The fields of a command that was given `-z`. */
  async list(args: string[], options?: GitCallOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString().split('\0').slice(0, -1);
  }

  /** An absolute path, because a search from inside an untrusted project could find a program of its own. */
  private async findProgram(name: string): Promise<string | null> {
    const found = await which(name, { path: this.env.PATH ?? this.env.Path, nothrow: true });
    return found && path.resolve(found);
  }

  private async requireGit(): Promise<string> {
    const program = await this.findProgram('git');
    if (program) return program;
    const message = 'Git is not installed, or is not on the PATH.';
    throw new ForgeError('PROCESS_START_FAILED', message, { detail: HOW_TO_INSTALL, recoverable: true });
  }
}
