import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Defer } from './cleanup';
import { type Script, startModelServer } from './model-server';
import { createProject, type Files } from './project';

export const cliPath = path.resolve(import.meta.dirname, '../../dist/cli/index.js');

export interface WorkbenchOptions {
  files?: Files;
  git?: boolean;
  script?: Script;
  /** Null leaves the project unopened. */
  trust?: string | null;
  /** `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

/** A project, a data folder and a scripted model, with the built command line pointed at all three. */
export async function createWorkbench(defer: Defer, options: WorkbenchOptions = {}) {
  const project = createProject(defer, options.files, { git: options.git });
  const model = await startModelServer(defer, options.script);
  const home = path.join(project.scratch, 'home');
  const env: NodeJS.ProcessEnv = {
    ...project.env,
    FORGEPILOT_HOME: home,
    FORGEPILOT_PROVIDER: 'openai',
    FORGEPILOT_BASE_URL: model.url,
    FORGEPILOT_MODEL: 'test-model',
    OLLAMA_HOST: model.origin,
    // Keeps the tests away from the developer's own keychain on Linux.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${path.join(project.scratch, 'no-bus')}`,
    ...options.env,
  };

  const start = (args: string[], moreEnv: NodeJS.ProcessEnv = {}) =>
    spawn(process.execPath, [cliPath, ...args], {
      cwd: project.root,
      env: { ...env, ...moreEnv },
      stdio: ['ignore', 'pipe', 'pipe'],
    });

  async function run(args: string[], moreEnv?: NodeJS.ProcessEnv) {
    const child = start(args, moreEnv);
    const [stdout, stderr, [exit]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { exit: exit as number, stdout, stderr };
  }

  /** The command's `--json` value, with `exit` added. */
  async function json(args: string[], moreEnv?: NodeJS.ProcessEnv) {
    const { exit, stdout, stderr } = await run([...args, '--json'], moreEnv);
    if (!stdout) throw new Error(`"${args.join(' ')}" exited ${exit} without output: ${stderr}`);
    return { ...JSON.parse(stdout), exit };
  }

  defer(async () => void (await run(['stop'])));
  const { trust = 'commands' } = options;
  const { error } = trust ? await json(['trust', trust]) : { error: null };
  if (error) throw new Error(`The project could not be trusted: ${error.message}`);
  return { project, model, home, env, start, run, json };
}

export type Workbench = Awaited<ReturnType<typeof createWorkbench>>;
