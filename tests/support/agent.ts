import type { Message, ToolCall } from '@shared/domain/conversation';
import type { AgentRole, Provider } from '@shared/domain/vocabulary';
import { dispatchTo, type Handlers } from '@shared/rpc/peer';
import { toolsOfferedTo } from '@shared/tools';
import type {
  AgentHostProtocol,
  AgentProtocol,
  Announcement,
  ModelConnection,
  RequestReport,
  ServedModel,
  Usage,
} from '@shared/workers/agent';
import { contextHostFor } from './context-host';
import type { ModelServer, ScriptedReply } from './model-server';
import { startWorker } from './worker';

export function modelAt(server: ModelServer, provider: Provider = 'openai', more: Partial<ServedModel> = {}) {
  const baseUrl = provider === 'openai' ? server.url : server.origin;
  return { provider, baseUrl, apiKey: null, proxy: {}, model: 'test-model', contextWindow: null, ...more };
}

export const answers = (status: number, body: unknown, headers = {}): ScriptedReply => ({
  raw: (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body)),
});

/** Server-sent events exactly as given. A string is sent as a line of its own. */
export const events = (...items: (object | string)[]): ScriptedReply => ({
  raw: (response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(items.map((item) => `${typeof item === 'string' ? item : `data: ${JSON.stringify(item)}`}\n\n`).join('')),
});

/** Ollama's stream exactly as given. */
export const jsonLines = (...lines: object[]): ScriptedReply => ({
  raw: (response) => response.writeHead(200).end(lines.map((line) => `${JSON.stringify(line)}\n`).join('')),
});

type ToolOutcome = 'stop' | { text: string; isError?: boolean };

/** The built agent, with a conversation in memory in the broker's place. */
export async function startAgent(overrides: Partial<Handlers<AgentHostProtocol>> = {}) {
  const state = {
    conversation: [{ kind: 'user', text: 'Greet politely.' }] as Message[],
    called: [] as ToolCall[],
    deltas: [] as { channel: string; text: string }[],
    retries: [] as { cause: string; waitMs: number }[],
    usages: [] as Usage[],
    announced: [] as Announcement[],
    reports: [] as RequestReport[],
    progress: [] as { stage: string; done: number; total: number }[],
    offline: false,
    runTool: (_call: ToolCall): ToolOutcome => ({ text: 'Done.' }),
  };
  const replies = () => state.conversation.filter((message) => message.kind === 'assistant');
  const host: Handlers<AgentHostProtocol> = {
    ...contextHostFor(state.conversation),
    readMessages: ({ from }) => state.conversation.slice(from, from + 3),
    reportRequest: (report) => (state.reports.push(report), null),
    reportProgress: (progress) => (state.progress.push(progress), null),
    beginRound: () => 'go',
    announceRequest: (request) => (state.announced.push(request), { offline: state.offline }),
    recordReply({ reply, usage }) {
      state.conversation.push({ kind: 'assistant', ...reply });
      state.usages.push(usage);
      return null;
    },
    callTool({ callId }) {
      const { calls } = replies().at(-1)!;
      const call = calls.find(({ id }) => id === callId)!;
      state.called.push(call);
      const outcome = state.runTool(call);
      if (outcome === 'stop') return 'stop';
      state.conversation.push({ kind: 'tool', callId, name: call.name, isError: false, ...outcome });
      return 'go';
    },
    streamDelta: (delta) => (state.deltas.push(delta), null),
    reportRetry: (retry) => (state.retries.push(retry), null),
    ...overrides,
  };
  const worker = await startWorker<AgentProtocol>('agent', dispatchTo<AgentHostProtocol>(host));
  return Object.assign(state, {
    worker,
    replies,
    turn: (model: ModelConnection, role: AgentRole = 'coder') =>
      worker.call('runTurn', { role, model, tools: toolsOfferedTo(role) }),
  });
}
