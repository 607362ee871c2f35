import type { ConnectionTest } from '@shared/domain/model';
import { loadProvider } from './providers';
import { diagnose } from './providers/diagnosis';
import type { ChatRequest, Connection, Server } from './providers/provider';

// A person waits for these two, so neither retries.

/** A list needs no model to be loaded. */
const LIST_LIMIT_MS = 4000;
/** Loading a large local model from a slow disk takes a minute or two. */
const TEST_LIMIT_MS = 180_000;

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

export async function testModel(connection: Connection): Promise<ConnectionTest> {
  try {
    const provider = await loadProvider(connection.provider);
    const chat = await provider.openChat(connection, AbortSignal.timeout(TEST_LIMIT_MS));
    const start = performance.now();
    const { reply } = await chat.send(probe, () => {});
    return { latencyMs: Math.round(performance.now() - start), callsTools: reply.calls.length > 0 };
  } catch (thrown) {
    throw diagnose(thrown, connection).error;
  }
}
