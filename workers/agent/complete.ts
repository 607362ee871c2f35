import type { Prompt, Usage } from '@shared/workers/agent';
import { estimateTokens } from './context-window';
import { Diagnosis, invalidReply, lacksVision, overflow } from './providers/diagnosis';
import type { ChatRequest, Connection } from './providers/provider';
import { withRetries } from './retries';
import { type Answer, Session } from './session';

/** One question with no tools, and with no thinking where that can be switched off. */
export function complete(
  connection: Connection,
  { system, text, images, artifactFolder }: Prompt,
  signal: AbortSignal,
): Promise<{ text: string; usage: Usage }> {
  const request: ChatRequest = { system, messages: [{ kind: 'user', text, images }], tools: [], skipThinking: true };
  // Whoever asks about an image has chosen this model for it, so it is sent unless the model is known to be blind.
  const session = new Session(connection, { deadline: signal, artifactFolder, assumesVision: true });

  function judge({ reply, cut }: Answer): void {
    if (cut) throw new Diagnosis('final', invalidReply(connection, 'its reply was cut off at the output limit').error);
    if (!reply.text.trim()) throw invalidReply(connection, 'it said nothing');
  }

  return withRetries(connection, { signal }, async () => {
    const { window } = await session.open();
    if (images?.length && !session.seesImages) throw lacksVision(connection);
    if (estimateTokens(request) > window) throw overflow(connection, window);
    const { reply, usage } = await session.send(request, { judge });
    return { text: reply.text.trim(), usage };
  });
}
