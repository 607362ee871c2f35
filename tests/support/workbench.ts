import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { findBroker, stopBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import { brokerEnvironment } from '@shared/node/command-environment';
import { snapshotArguments } from '@shared/node/programs.js';
import type { Defer } from './cleanup';
import { type Script, startModelServer } from './model-server';
import { createProject, type Files } from './project';

const distFolder = path.resolve(import.meta.dirname, '../../dist');
export const cliPath = path.join(distFolder, 'cli/index.js');
const quickStart = snapshotArguments(process.execPath);

export interface WorkbenchOptions {
  files?: Files;
  git?: boolean;
  script?: Script;
  /** Null leaves the project unopened. */
  trust?: string | null;
  /** `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** For the broker and its workers, which get few of the variables in `env`. */
  brokerEnv?: NodeJS.ProcessEnv;
}

/** Does what `forgepilot trust` does, because starting the command line for it would add a tenth to most tests. */
async function startTrusting(home: string, env: NodeJS.ProcessEnv, folder: string, level: string, brokerEnv = {}) {
  const broker = spawn(process.execPath, [...quickStart, path.join(distFolder, 'broker/index.js')], {
    env: { ...brokerEnvironment(env), FORGEPILOT_HOME: home, ...brokerEnv },
    cwd: path.parse(home).root,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    detached: true,
  });
  await once(broker, 'message');
  broker.disconnect();
  broker.unref();
  const { peer } = (await findBroker(home))!;
  await peer.call('session.begin', { caller: callerFromEnvironment(env) });
  const { id: projectId } = await peer.call('projects.open', { path: folder });
  await peer.call('projects.trust', { projectId, level });
  peer.close();
}

/** A project, a data folder and a scripted model, with the built command line pointed at all three. */
export async function createWorkbench(defer: Defer, options: WorkbenchOptions = {}) {
  const project = createProject(defer, options.files, { git: options.git });
  const model = await startModelServer(defer, options.script);
  const home = path.join(project.scratch, 'home');
  // The developer's own skills and hooks must not reach a test.
  const userHome = path.join(project.scratch, 'user');
  mkdirSync(userHome);
  const env: NodeJS.ProcessEnv = {
    ...project.env,
    HOME: userHome,
    ...(process.platform === 'win32' && { USERPROFILE: userHome }),
    FORGEPILOT_HOME: home,
    FORGEPILOT_PROVIDER: 'openai',
    FORGEPILOT_BASE_URL: model.url,
    FORGEPILOT_MODEL: 'test-model',
    OLLAMA_HOST: model.origin,
    // Keeps the tests away from the developer's own keychain on Linux.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${path.join(project.scratch, 'no-bus')}`,
    NODE_COMPILE_CACHE: brokerEnvironment({}).NODE_COMPILE_CACHE,
    ...options.env,
  };

  const start = (args: string[], moreEnv: NodeJS.ProcessEnv = {}) =>
    spawn(process.execPath, [...quickStart, cliPath, ...args], {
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

  defer(async () => {
    const running = await findBroker(home);
    if (running) await stopBroker(running.peer);
  });
  const { trust = 'commands' } = options;
  if (trust) await startTrusting(home, env, project.root, trust, options.brokerEnv);
  return { project, model, home, env, start, run, json };
}

export type Workbench = Awaited<ReturnType<typeof createWorkbench>>;
