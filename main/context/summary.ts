import { clipEnd, clipMiddle } from '@shared/domain/clip';
import { asData } from '@shared/domain/conversation';
import { ForgeError, hasCode } from '@shared/errors';
import { askModel } from '../models/ask';
import type { CallerContext } from '../tasks/context';
import system from './summariser.md?raw';

/** The summariser may have a far smaller window than the role. Three cuts take the longest material into 4,096 tokens. */
const MAX_TRIES = 4;
const SHRINK_FACTOR = 0.4;
const CHARACTERS_PER_WORD = 7;

interface Material {
  /** What it is, to follow "Summarise". */
  what: string;
  text: string;
  maxLength: number;
}

/** A model's words about a repository's text, so they are marked as data in turn. */
export async function summarise(
  context: CallerContext & { signal?: AbortSignal },
  { what, text, maxLength }: Material,
): Promise<string> {
  const { caller, ref, signal, ledger } = context;
  const order = `Summarise ${what}, in at most ${Math.floor(maxLength / CHARACTERS_PER_WORD)} words.`;
  const masked = ledger.redactor.redact(text);
  for (let tries = 1, length = masked.length; ; tries++, length = Math.floor(length * SHRINK_FACTOR)) {
    try {
      const prompt = { system, text: `${asData(clipMiddle(masked, length))}\n\n${order}` };
      const answer = await askModel(context, caller, { purpose: 'summariser', taskId: ref.id, signal, ...prompt });
      const summary = ledger.redactor.redact(answer.text).trim();
      if (summary) return asData(clipEnd(summary, maxLength));
      throw new ForgeError('MODEL_RESPONSE_INVALID', `${answer.model} gave an empty summary.`, {
        detail: 'Try again, or choose another model as the summariser.',
        recoverable: true,
      });
    } catch (error) {
      if (tries === MAX_TRIES || !hasCode(error, 'MODEL_CONTEXT_OVERFLOW')) throw error;
    }
  }
}
