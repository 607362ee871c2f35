import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { ToolOffer } from '@shared/tools';
import { estimateTokens } from './context-window';
import type { Model } from './model';
import { loadProvider } from './providers';
import { diagnose, Diagnosis, invalidReply, overflow } from './providers/diagnosis';
import type { Chat, Connection } from './providers/provider';
import { buildRequest } from './request';
import { systemPrompt } from './roles';

/** With the doubling wait, about half a minute in all: enough for a restart or a burst of traffic. */
export const MAX_RETRIES = 5;
const FIRST_WAIT_MS = 1000;
/** Rate limits are mostly by the minute. A server that asks for longer is tried again sooner. */
export const MAX_WAIT_MS = 60_000;
/** A model that slips three times in a row on the same request will go on slipping. */
const MAX_SLIP_RETRIES = 2;
/** Kept free for the reply: a quarter of the window, up to this. */
const MAX_REPLY_TOKENS = 16_000;
/** The share of a refused request's size that is then taken for the window. */
const SHRINK_FACTOR = 0.8;

export function backoffMs(retries: number): number {
  // The jitter keeps several tasks from coming back at the same moment.
  return Math.round(FIRST_WAIT_MS * 2 ** retries * (0.75 + Math.random() / 2));
}

/** A real model, with all that it takes to get a whole reply out of it: a request that fits, and retries. */
export function servedModel(connection: Connection, role: AgentRole, tools: ToolOffer[]): Model {
  const system = systemPrompt(role);
  const fixedTokens = estimateTokens([system, tools]);
  let chat: Chat | undefined;
  let learntWindow = Infinity;

  return async (conversation, { onDelta, onRetry, makeRoom }) => {
    const retries = { transient: 0, slip: 0, overflow: 0 };
    const allowed = { transient: MAX_RETRIES, slip: MAX_SLIP_RETRIES, overflow: 1 };
    let wasCut = false;
    let inputTokens = 0;

    async function attempt(): ReturnType<Model> {
      chat ??= await (await loadProvider(connection.provider)).openChat(connection);
      const window = Math.min(chat.window, learntWindow);
      const budget = window - Math.min(window / 4, MAX_REPLY_TOKENS) - fixedTokens;
      await makeRoom(budget);
      const shape = {
        entries: conversation.length,
        window,
        budget,
        tools: tools.map(({ name }) => name),
        compact: false,
        afterCutReply: wasCut,
      };
      const { messages } = buildRequest(role, tools, conversation, shape);
      inputTokens = fixedTokens + estimateTokens(messages);
      // Some servers would cut the user's request away without a word.
      if (inputTokens > chat.window) throw new Diagnosis('final', overflow(connection, chat.window).error);

      const { reply, usage, cut } = await chat.send({ system, messages, tools }, onDelta);
      // Some models put their call in their thinking, and so seem to end a turn that they meant to go on with.
      const onlyThought = reply.reasoning && !reply.text.trim() && reply.calls.length === 0;
      if (!cut && onlyThought && retries.slip < allowed.slip)
        throw invalidReply(connection, 'it thought, and then said nothing');
      if (!cut) {
        const outputTokens = usage.outputTokens || estimateTokens(reply);
        return { reply, usage: { inputTokens: usage.inputTokens || inputTokens, outputTokens } };
      }
      wasCut = true;
      const isEmpty = !reply.text && !reply.reasoning && reply.calls.length === 0;
      throw isEmpty ? overflow(connection) : invalidReply(connection, 'its reply was cut off at the output limit');
    }

    for (;;) {
      try {
        return await attempt();
      } catch (thrown) {
        const { kind, error, retryAfterMs, window = Infinity } = diagnose(thrown, connection);
        if (kind === 'final' || retries[kind] >= allowed[kind]) throw error;
        if (kind === 'overflow') learntWindow = Math.min(window, inputTokens * SHRINK_FACTOR);
        const waitMs = kind === 'transient' ? Math.min(retryAfterMs ?? backoffMs(retries[kind]), MAX_WAIT_MS) : 0;
        retries[kind] += 1;
        onRetry(error.message, waitMs);
        await sleep(waitMs);
      }
    }
  };
}
