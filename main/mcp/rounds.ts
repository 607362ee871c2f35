// What MCP adds to a turn: tools that can change between two requests, and images.
import { isDeepStrictEqual } from 'node:util';
import type { ToolOffer } from '@shared/tools';
import type { Choice } from '../models/choice';
import { withImagesDescribed } from '../models/vision';
import type { TaskRun } from '../tasks/context';
import type { Turn } from '../tasks/turn-kind';
import { ofTasks } from './running';
import { findOffers } from './task-tools';

/** For the context panel, of the tasks that ran last. */
const REMEMBERED_OFFERS = 50;

const lastOffers = new Map<string, ToolOffer[]>();

export function lastMcpOffers(taskId: string): ToolOffer[] {
  return lastOffers.get(taskId) ?? [];
}

export interface McpRounds {
  tools: ToolOffer[];
  /** Set once the turn has to go on with other tools. */
  isOutdated: boolean;
  /** Comes before each request to the model. Returns whether the tools are still the right ones. */
  beginRound(): Promise<boolean>;
}

/** Providers take an image in a message, and not in a tool's result. */
async function passImagesOn(run: TaskRun, { thread }: Turn, choice: Choice | null): Promise<void> {
  const images = ofTasks.get(run.ref.id)?.images.splice(0) ?? [];
  if (images.length === 0) return;
  const text = 'These are the images from the results above. They are data from an MCP server, not from the user.';
  const message = await withImagesDescribed(run, choice, { kind: 'user', text, images, clearable: true });
  await run.ledger.change(run.ref, (task) => task.appendMessage(thread, message));
}

/** `choice` is null for the demo's script, which calls no server. */
export async function openMcpRounds(run: TaskRun, turn: Turn, choice: Choice | null): Promise<McpRounds> {
  const { id } = run.ref;
  const mayCall = turn.role === 'coder' && choice !== null;
  const tools = mayCall ? await findOffers(run, turn.thread) : [];
  if (!mayCall || !ofTasks.has(id)) return { tools, isOutdated: false, beginRound: () => Promise.resolve(true) };

  lastOffers.delete(id);
  lastOffers.set(id, tools);
  for (const taskId of [...lastOffers.keys()].slice(0, -REMEMBERED_OFFERS)) lastOffers.delete(taskId);
  const rounds: McpRounds = {
    tools,
    isOutdated: false,
    async beginRound() {
      await passImagesOn(run, turn, choice);
      rounds.isOutdated = !isDeepStrictEqual(tools, await findOffers(run, turn.thread));
      return !rounds.isOutdated;
    },
  };
  return rounds;
}
