import type { ConnectionTest } from '@shared/domain/model';
import { loadProvider } from './providers';
import { diagnose } from './providers/diagnosis';
import type { ChatRequest, Connection, Server } from './providers/provider';
import { Session } from './session';

// A person waits for these two, so neither retries.

/** A list needs no model to be loaded. */
const LIST_LIMIT_MS = 4000;
/** Loading a large local model from a slow disk takes a minute or two. */
const TEST_LIMIT_SECONDS = 180;
/** Room for a model whose thinking cannot be switched off, and an end for one that rambles. */
export const MAX_PROBE_TOKENS = 2048;

const probe: ChatRequest = {
  system: 'This is a connection test. Answer with a tool call only.',
  messages: [{ kind: 'user', text: 'Call the tool confirm_connection now.' }],
  tools: [
    {
      name: 'confirm_connection',
      description: 'Confirm that the connection works.',
      parameters: { type: 'object', properties: {} },
    },
  ],
  skipThinking: true,
};

export async function listModels(server: Server): Promise<string[]> {
  try {
    const provider = await loadProvider(server.provider);
    const names = await provider.listModels(server, AbortSignal.timeout(LIST_LIMIT_MS));
    return [...new Set(names)].sort();
  } catch (thrown) {
    throw diagnose(thrown, server).error;
  }
}

export async function testModel(connection: Connection, deadline: AbortSignal): Promise<ConnectionTest> {
  const session = new Session(
    { ...connection, timeoutSeconds: connection.timeoutSeconds ?? TEST_LIMIT_SECONDS },
    { deadline },
  );
  try {
    const { reply, durationMs } = await session.send(probe, { maxOutputTokens: MAX_PROBE_TOKENS });
    return { latencyMs: durationMs, callsTools: reply.calls.length > 0 };
  } catch (thrown) {
    throw diagnose(thrown, connection).error;
  }
}
