import { ForgeError } from '@shared/errors';
import type { TaskRow } from '../store/rows';
import type { CallerContext } from '../tasks/context';
import { readTail } from '../terminals/tail';

/** Of the caller's own terminals in the project: the named one, or else the newest, the task's first. */
export async function readTerminal(context: CallerContext, { id, projectId }: TaskRow, name?: string): Promise<string> {
  const { caller, policies, terminals } = context;
  const mayOpen = (await policies.resolve(caller)).roles[caller.identity.role].allow.includes('command');
  const open = (mayOpen ? await terminals.list(caller.identity) : []).filter(
    (each) => each.projectId === projectId && !each.closed && (!name || each.name === name || each.id.startsWith(name)),
  );
  const terminal = open.findLast(({ taskId }) => taskId === id) ?? open.at(-1);
  if (terminal) return (await readTail(context, caller, terminal)).text;
  throw new ForgeError('INVALID_INPUT', `You have no terminal ${name ? `"${name}" ` : ''}open in this project.`, {
    detail: 'Attach the output instead. To keep the mention as plain text, put it in backticks.',
  });
}
