import { clipEnd } from '@shared/domain/clip';
import type { Message } from '@shared/domain/conversation';
import { isWorking } from '@shared/domain/task-status';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { MAX_RESEARCH_DEPTH, type researchTools } from '@shared/tools/research';
import type { Redactor } from '../gate/redact';
import type { BrokerTools } from '../tools/broker-call';
import { failure, type ToolResult } from '../tools/call-log';
import { researchOpening } from './opening';
import { depthOf, hasOverrun, readThread, threadOf } from './threads';

/** About 1,500 tokens. A longer one would fill the context that the researcher is there to spare. */
const MAX_SUMMARY_LENGTH = 6000;

function noSummary(cause: string): ToolResult {
  const detail = 'Look for yourself, or ask a narrower question.';
  return failure(toErrorData(new ForgeError('MODEL_RESPONSE_INVALID', cause, { detail })));
}

/** Null while the researcher has more to do. */
function outcomeOf(conversation: Message[], redactor: Redactor): ToolResult | null {
  const reply = conversation.findLast((message) => message.kind === 'assistant');
  if (reply?.calls.length === 0) {
    const text = clipEnd(redactor.redact(reply.text.trim()), MAX_SUMMARY_LENGTH);
    return text ? { text } : noSummary('The researcher ended with an empty reply.');
  }
  return hasOverrun(conversation) ? noSummary('The researcher used up its rounds and gave no summary.') : null;
}

export const researchToolHandlers: BrokerTools<keyof typeof researchTools> = {
  async research({ question }, { run, record, call, runTurn }) {
    const depth = depthOf(call.thread) + 1;
    if (depth > MAX_RESEARCH_DEPTH) {
      throw new ForgeError('TOOL_NOT_ALLOWED', `Researchers go ${MAX_RESEARCH_DEPTH} deep, and you are the last.`, {
        detail: 'Answer it yourself with the reading tools.',
      });
    }
    const thread = threadOf(call);
    try {
      await runTurn({ role: 'researcher', thread, depth, opening: () => researchOpening(run, record, question) });
    } catch (error) {
      // The parent's turn died with the same agent. Left as started, the call goes on under the next one.
      if (hasCode(error, 'PROCESS_EXITED')) return () => null;
      throw error;
    }
    return async (task) => {
      // An approval or a limit holds up the parent too.
      if (!isWorking(task.row.status)) return null;
      return outcomeOf(await readThread(task.tables, task.row.id, thread), task.redactor);
    };
  },
};
