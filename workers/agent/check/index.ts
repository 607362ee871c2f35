import { randomInt } from 'node:crypto';
import type { ModelCheck } from '@shared/domain/model-check';
import { hasCode } from '@shared/errors';
import { toolsOfferedTo } from '@shared/tools';
import type { OnProgress } from '../errands';
import { Diagnosis } from '../providers/diagnosis';
import type { ChatRequest, Connection } from '../providers/provider';
import { fixedPart, replyTokens, shapeFor } from '../request';
import { withRetries } from '../retries';
import { type Answer, Session } from '../session';
import { MAX_PROBE_TOKENS } from '../set-up';
import { editProbes, type Probe, recallQuestion, toolProbes } from './probes';

/** In tokens. Each size doubles, so the whole check reads at most about twice the last. */
const recallSizes = [1000, 2000, 4000, 8000, 16_000, 32_000, 64_000];
/** For English prose. Each reply's count corrects it for the next size. */
const CHARACTERS_PER_TOKEN = 4;
/** Below this, the full prompt and tools leave too little for the work. */
const MIN_USABLE_TOKENS = 12_000;
/** In each of the two groups of probes. */
const MAX_MISSES = 1;

export async function checkModel(
  connection: Connection,
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<ModelCheck> {
  const session = new Session(connection, { deadline: signal });
  let { window } = await withRetries(connection, { signal }, () => session.open());
  const fits = (tokens: number): boolean => tokens <= window - replyTokens(window, connection.maxOutputTokens);
  const total = toolProbes.length + editProbes.length + recallSizes.filter(fits).length;
  let done = 0;

  /** Null where the model failed, which is a result. A server that fails ends the check. */
  function ask(request: ChatRequest): Promise<Answer | null> {
    return withRetries(connection, { signal }, async () => {
      try {
        return await session.send({ ...request, skipThinking: true }, { window, maxOutputTokens: MAX_PROBE_TOKENS });
      } catch (thrown) {
        if (
          !(thrown instanceof Diagnosis) ||
          !hasCode(thrown.error, 'MODEL_RESPONSE_INVALID', 'MODEL_CONTEXT_OVERFLOW')
        )
          throw thrown;
        window = Math.min(window, thrown.window ?? window);
        return null;
      }
    });
  }

  /** With the prompt and the tools of a real task. */
  function requestOf({ role, messages }: Probe): ChatRequest {
    const tools = toolsOfferedTo(role);
    const { compact } = shapeFor(role, tools, { entries: 0, window, compact: false, afterCutReply: false });
    return { ...fixedPart(role, tools, compact), messages };
  }

  async function score(stage: string, probes: Probe[]): Promise<ModelCheck['edits']> {
    let passed = 0;
    for (const probe of probes) {
      onProgress(stage, done++, total);
      const windowBefore = window;
      let answer = await ask(requestOf(probe));
      // The server has only now told its window, and the model has not had its chance.
      if (window < windowBefore) answer = await ask(requestOf(probe));
      if (answer && !answer.cut && probe.passes(answer.reply.calls)) passed++;
    }
    return { passed, of: probes.length };
  }

  async function measureContext(): Promise<ModelCheck['context']> {
    let [usable, largestTried, charactersPerToken] = [0, 0, CHARACTERS_PER_TOKEN];
    for (const size of recallSizes.filter(fits)) {
      onProgress('context', done++, total);
      const code = String(randomInt(100_000, 1_000_000));
      const characters = size * charactersPerToken;
      const messages = recallQuestion(code, characters);
      const answer = await ask({ system: 'Answer from the text that you are given.', messages, tools: [] });
      largestTried = size;
      if (!answer?.reply.text.includes(code)) break;
      usable = size;
      // Within bounds, because a server may leave cached tokens out of its count.
      charactersPerToken = Math.min(Math.max(characters / answer.usage.inputTokens, 2), 5);
    }
    return { window, usable, largestTried };
  }

  const toolCalls = await score('toolCalls', toolProbes);
  const edits = await score('edits', editProbes);
  const context = await measureContext();
  onProgress('context', total, total);
  const isWeak = [toolCalls, edits].some(({ passed, of }) => of - passed > MAX_MISSES);
  return {
    context,
    toolCalls,
    edits,
    compact: isWeak || context.usable < MIN_USABLE_TOKENS,
    checkedAt: new Date().toISOString(),
  };
}
