import type { Part } from '@shared/domain/conversation';
import type { CompactionPlan } from '@shared/workers/agent-context';
import type { TaskRun } from '../tasks/context';
import type { TaskChange } from '../tasks/task-change';
import type { Turn } from '../tasks/turn-kind';
import { titled } from './parts';
import { describeStanding } from './standing';
import { summarise } from './summary';

/** As the agent estimates. */
const CHARACTERS_PER_TOKEN = 3;

async function summariseSteps(
  run: TaskRun,
  { transcript, earlierSummary, summaryTokens }: CompactionPlan,
  isRequired: boolean,
): Promise<string | null> {
  const text = earlierSummary ? `Summary of the steps before these:\n${earlierSummary}\n\n${transcript}` : transcript;
  try {
    const what = "these steps of a coding agent's work";
    return await summarise(run, { what, text, maxLength: summaryTokens * CHARACTERS_PER_TOKEN });
  } catch (error) {
    run.signal.throwIfAborted();
    if (isRequired) throw error;
    // All that the task depends on is kept without it.
    run.log.failure({ module: 'tasks', operation: 'summarise', task: run.ref.id }, error);
    return null;
  }
}

/** `confirm` is given where the user has asked for it. It can still refuse, and so does a summariser that fails. */
export async function compact(
  run: TaskRun,
  turn: Pick<Turn, 'role' | 'thread'>,
  plan: CompactionPlan,
  confirm?: (task: TaskChange) => Promise<void>,
): Promise<void> {
  const { compaction, choices, earlierSummary, summaryTokens, tokensBefore, tokensLeft } = plan;
  const [summary, standing] = await Promise.all([
    summariseSteps(run, plan, confirm !== undefined),
    describeStanding(run, turn, summaryTokens),
  ]);
  const parts: Part[] = [
    // An id of its own, so that a choice about one summary does not hold for the next.
    ...titled(
      'summary',
      'Summary of earlier steps',
      summary ?? earlierSummary,
      'It stands in for steps that no longer fit',
      {
        id: `summary-${turn.role}-${compaction.from}`,
      },
    ),
    ...standing,
  ];
  const text = 'Your earlier steps are left out here to save room. Read a file again before you edit it.';
  const added = Math.ceil(
    JSON.stringify([text, parts.map((part) => part.title + part.text)]).length / CHARACTERS_PER_TOKEN,
  );
  await run.ledger.change(run.ref, async (task) => {
    await confirm?.(task);
    await task.appendMessage(turn.thread, { kind: 'user', text, parts, compaction, choices });
    const summarised = summary !== null;
    task.emit({
      type: 'context-compacted',
      role: turn.role,
      tokensBefore,
      tokensAfter: tokensLeft + added,
      summarised,
    });
  });
}
