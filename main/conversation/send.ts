import type { BrokerProtocol } from '@shared/api';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ActionRequest, TaskActions } from '../tasks/actions';
import { requireAction } from '../tasks/allowed-actions';
import { artifactFolder } from '../tasks/context';
import { send } from '../tasks/decisions';
import type { TaskRecord } from '../tasks/record';
import { attachToMessage, noteUnread, readMessageInputs } from './inputs';
import { criteriaOf, pursue } from './pursuit';

/** Whatever is refused of a message is refused before any of it is recorded. */
export async function sendMessage(
  actions: TaskActions,
  request: ActionRequest,
  message: Params<BrokerProtocol, 'tasks.send'>,
): Promise<TaskRecord> {
  const { text, about, references, strictMentions, attachments, criteria, untilMet } = message;
  if (criteria?.length && !untilMet) {
    const detail = 'Add "--until-met", or say it in the message.';
    throw new ForgeError('INVALID_INPUT', 'A message takes criteria only to work until they are met.', { detail });
  }
  const inputs = { references, strictMentions, attachments, criteria, untilMet };
  const followUp = await actions.followUp(request, text, inputs);
  if (followUp) return followUp;

  const { caller } = request;
  const context = { ...actions.contextFor(request), caller };
  const record = await context.ledger.read(request.ref);
  requireAction(record, caller.identity.role, 'send');
  const { contents, unread } = await readMessageInputs(context, record, message);
  return actions.decide('send', request, async (task) => {
    const { options, inbox, status } = task.row;
    const sequence = task.row.sequence + 1;
    // A rewind empties the inbox.
    const waiting = inbox.length > 0 ? (options.queued ?? []) : [];
    options.queued = isRunning(status) ? [...waiting, sequence] : waiting;
    await send(task, text, about);
    if (untilMet) await pursue(task, criteriaOf(text.trim(), criteria), sequence);
    await attachToMessage(task, artifactFolder(context.dataFolder, context.ref), contents, sequence);
    noteUnread(task, unread);
  });
}
