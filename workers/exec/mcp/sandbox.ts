// A local server in the sandbox that commands have.
import fs from 'node:fs/promises';
import path from 'node:path';
import type { McpConfinement, McpConnectParams } from '@shared/workers/exec-mcp';
import { requireProgram } from '../commands/process';
import { locateRepository } from '../repository/repository';
import { findCredentials, homeOf } from '../sandbox/credentials';
import { makeOwnFolders } from '../sandbox/folders';
import { isolate } from '../sandbox/isolation';
import type { Launch, Wrapped } from '../sandbox/launch';
import { type Layout, layOut } from '../sandbox/layout';
import { wrapNatively } from '../sandbox/native';
import { realPath, realPaths } from '../sandbox/paths';
import { findGuarded, judgeOf } from '../sandbox/project-files';

type Surroundings = Omit<Layout, 'own' | 'writable'>;

/** The user's checkout, or the server's own folder. */
async function outsideWorktree({ folder, env }: McpConnectParams, sandbox: McpConfinement): Promise<Surroundings> {
  const repository = sandbox.inCheckout ? await locateRepository({ projectPath: folder, env }) : null;
  const checkout = repository?.top ?? folder;
  const guarded = sandbox.inCheckout ? await findGuarded(checkout, judgeOf(sandbox, repository?.prefix ?? '')) : null;
  return {
    workspace: folder,
    checkout,
    gitFolder: repository?.commonDir ?? checkout,
    dataFolder: sandbox.dataFolder,
    home: (await realPath(homeOf(env))) ?? '/',
    credentials: await findCredentials(env),
    hidden: await realPaths(guarded?.hidden ?? []),
    frozen: [],
    isolated: sandbox.isolation && (await isolate(sandbox.isolation, env, sandbox.dataFolder)),
  };
}

export async function confineServer(
  launch: Launch,
  params: McpConnectParams,
  sandbox: McpConfinement,
): Promise<Wrapped> {
  const { mechanism, network, scope, serverFolder, readOnly } = sandbox;
  await requireProgram(launch);
  const surroundings = scope ? await layOut(scope, sandbox) : await outsideWorktree(params, sandbox);
  // Not those of the task's commands, which could plant code there for a server that has secrets and a network.
  const shared = await makeOwnFolders({ folders: { project: serverFolder }, env: params.env });
  const temporary = await fs.mkdtemp(path.join(path.dirname(shared.temporary), 'mcp-'));
  const own = { ...shared, temporary, ports: temporary };
  const writable = [own.cache, temporary, ...(readOnly ? [] : [surroundings.workspace])];
  const layout = { ...surroundings, own, writable, readable: await realPaths(sandbox.readable) };
  return wrapNatively(launch, { mechanism, layout, network, variables: {}, ports: { served: null, reached: [] } });
}
