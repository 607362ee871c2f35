import fs from 'node:fs/promises';
import path from 'node:path';
import type { Denial } from '@shared/domain/sandbox';
import { ForgeError, toErrorData } from '@shared/errors';
import type { CommandRequest } from '@shared/workers/exec';
import { commandEnvironment } from '../commands/environment';
import { portAnswers } from '../commands/ports';
import { requireProgram } from '../commands/process';
import { statOf } from '../files/entry';
import { requireWorktree } from '../worktree/record';
import { wrapInContainer } from './container';
import { findDenials } from './denials';
import type { Launch, Wrapped } from './launch';
import { layOut } from './layout';
import { wrapNatively } from './native';
import { usersStores } from './toolchains';

export interface Confined extends Launch, Pick<Wrapped, 'helpers' | 'release'> {
  /** Whether a background job's server can be reached by later commands. */
  serves(port: number): Promise<boolean>;
  findDenials(failedOutput: string): Promise<Denial[]>;
}

export function sandboxFailure(cause: string): ForgeError {
  return new ForgeError('PROCESS_START_FAILED', `The sandbox could not start, so the command was not run: ${cause}`, {
    detail: 'Try again. If it goes on, run "forgepilot doctor".',
    recoverable: true,
  });
}

/** Returns the process that runs the command as confined as the request says. `reached` are the ports of running jobs. */
export async function confine(request: CommandRequest, cwd: string, reached: number[]): Promise<Confined> {
  const { scope, program, args, sandbox, variables, job } = request;
  const command = { program, args, cwd, env: await commandEnvironment(scope.env, requireWorktree(scope).root, cwd) };
  if (!sandbox) {
    const nothingDenied = { helpers: [], findDenials: () => Promise.resolve([]), release: () => Promise.resolve() };
    return { ...command, ...nothingDenied, env: { ...command.env, ...variables }, serves: portAnswers };
  }

  const { mechanism, network } = sandbox;
  if ('bash' in mechanism) await requireProgram(command);
  const layout = await layOut(scope, sandbox);
  const ports = { served: job?.port ?? null, reached };
  const wrapped =
    'bash' in mechanism
      ? await wrapNatively(command, { mechanism, layout, network, variables, ports }).catch((error: unknown) => {
          throw sandboxFailure(toErrorData(error).message);
        })
      : wrapInContainer({ ...command, env: scope.env }, { mechanism, layout, network, variables });
  const socketOf = (port: number): string => path.join(layout.own.ports, String(port));
  const packageStores = [...Object.values(usersStores(scope.env)), layout.own.settings];
  return {
    ...wrapped,
    serves: async (port) =>
      mechanism.name === 'Seatbelt' ? portAnswers(port) : Boolean((await statOf(socketOf(port)))?.isSocket()),
    findDenials: (output) =>
      findDenials(output, { layout, network, cwd, packageStores, refusedHosts: wrapped.refusedHosts() }),
    async release() {
      await wrapped.release();
      if (ports.served) await fs.unlink(socketOf(ports.served)).catch(() => {});
    },
  };
}
