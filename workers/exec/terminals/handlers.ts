import type { Handlers, Peer } from '@shared/rpc/peer';
import type { ExecHostProtocol } from '@shared/workers/exec';
import type { ExecTerminalsProtocol } from '@shared/workers/exec-terminals';
import { Shell } from './shell';

/** Each stays until the broker has been told of its end. */
const shells = new Map<string, Shell>();

export function terminalsHandlers(broker: Pick<Peer<ExecHostProtocol>, 'notify'>): Handlers<ExecTerminalsProtocol> {
  return {
    async startShell(request) {
      const shell = await Shell.start(request);
      shells.set(request.id, shell);
      broker.notify('processStarted', { pid: shell.pid });
      return shell.name;
    },
    async awaitShell({ id }) {
      const shell = shells.get(id);
      if (!shell) return null;
      const exitCode = await shell.ended;
      shells.delete(id);
      broker.notify('processEnded', { pid: shell.pid });
      return exitCode;
    },
    readShell: ({ id, ...request }) => shells.get(id)?.output.read(request) ?? null,
    writeShell({ id, keystrokes, isBinary }) {
      shells.get(id)?.write(Buffer.from(keystrokes, isBinary ? 'latin1' : 'utf8'));
      return null;
    },
    resizeShell: ({ id, columns, rows }) => (shells.get(id)?.resize(columns, rows), null),
    killShell: async ({ id }) => (await shells.get(id)?.kill(), null),
    foregroundPrograms: () =>
      Object.fromEntries(
        [...shells].flatMap(([id, { foregroundProgram }]) => (foregroundProgram ? [[id, foregroundProgram]] : [])),
      ),
  };
}

export async function killShells(): Promise<void> {
  await Promise.allSettled([...shells.values()].map((shell) => shell.kill()));
}
