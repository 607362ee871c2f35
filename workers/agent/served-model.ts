import type { AgentRole } from '@shared/domain/vocabulary';
import type { ToolOffer } from '@shared/tools';
import { capOf, estimateTokens } from './context-window';
import type { Model } from './model';
import { Diagnosis, invalidReply, overflow } from './providers/diagnosis';
import { IMAGE_TOKENS, imagesOf } from './providers/pictures';
import type { Connection } from './providers/provider';
import { buildRequest, shapeFor } from './request';
import { MAX_SLIP_RETRIES, withRetries } from './retries';
import { type Answer, Session } from './session';

/** The share of a refused request's size that is then taken for the window. */
const SHRINK_FACTOR = 0.8;
/** Digits and hashes take up to twice the tokens that we estimate. It rises in steps, because each step voids the cache. */
const MAX_DENSITY = 2;
const DENSITY_STEP = 0.25;

function judge(connection: Connection, { reply, cut }: Answer, isLastTry: boolean): void {
  const isSilent = !reply.text.trim() && reply.calls.length === 0;
  const hasThought = reply.reasoning ?? reply.blocks;
  // Without a limit of ours, only a full window stops a model before its first word.
  if (cut && isSilent && !hasThought && !connection.maxOutputTokens) throw overflow(connection);
  if (cut) throw invalidReply(connection, 'its reply was cut off at the output limit', 'beBrief');
  // It seems to end a turn that it meant to go on with.
  if (isSilent && hasThought && !isLastTry) throw invalidReply(connection, 'it thought, and then said nothing');
}

/** A real model, with all that it takes to get a whole reply out of it: a request that fits, and retries. */
export function servedModel(
  connection: Connection,
  role: AgentRole,
  tools: ToolOffer[],
  artifactFolder?: string,
): Model {
  const session = new Session(connection, { artifactFolder });
  let wantsCompact = connection.compact ?? false;
  let learntWindow = Infinity;
  /** The server's count of tokens for each that we estimate. */
  let density = 1;

  return (conversation, { onDelta, onRetry, makeRoom }) => {
    const remedies = new Set<Diagnosis['remedy']>();
    let inputTokens = 0;
    /** With the output that was asked for, which some servers count against the window. */
    let totalTokens = 0;

    function learn({ kind, window, remedy, error }: Diagnosis, waitMs: number): void {
      // A short request with a high output limit must not pass for a tiny window, where the server names its own.
      const refusedTokens = window ? totalTokens : inputTokens * density;
      if (kind === 'overflow') learntWindow = Math.floor(Math.min(window ?? Infinity, refusedTokens * SHRINK_FACTOR));
      wantsCompact ||= remedy === 'fewerTools';
      remedies.add(remedy);
      onRetry(error.message, waitMs);
    }

    return withRetries(connection, { allowed: { overflow: 1 }, onRetry: learn }, async (retries) => {
      const chat = await session.open();
      const window = Math.min(chat.window, learntWindow, capOf(conversation));

      const planned = shapeFor(role, tools, {
        entries: conversation.length,
        window,
        compact: wantsCompact,
        afterCutReply: remedies.has('beBrief'),
        ...(remedies.has('callProperly') && { afterBadCall: true }),
        maxOutputTokens: connection.maxOutputTokens,
        density,
      });
      await makeRoom(planned.budget);
      const shape = { ...planned, entries: conversation.length };
      const request = buildRequest(role, tools, conversation, shape);
      inputTokens = estimateTokens(request);
      totalTokens = Math.min(inputTokens * density + (connection.maxOutputTokens ?? 0), chat.window, learntWindow);
      // Some servers would cut the user's request away without a word.
      if (inputTokens > chat.window) throw new Diagnosis('final', overflow(connection, chat.window).error);

      const { reply, usage } = await session.send(request, {
        shape,
        window: Math.min(chat.window, learntWindow),
        inputTokens: Math.ceil(inputTokens * density),
        onDelta,
        onAdapted: (cause) => onRetry(cause, 0),
        judge: (answer) => judge(connection, answer, retries.slip === MAX_SLIP_RETRIES),
      });
      const imageTokens = session.seesImages ? imagesOf(request.messages).length * IMAGE_TOKENS : 0;
      const measured = (usage.inputTokens - imageTokens) / inputTokens;
      if (measured <= MAX_DENSITY) density = Math.max(density, Math.round(measured / DENSITY_STEP) * DENSITY_STEP);
      return { reply, usage };
    });
  };
}
