import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import {
  agent,
  type AgentConnection,
  type ClientCapabilities,
  type InitializeResponse,
  type ListSessionsRequest,
  type ListSessionsResponse,
  type LoadSessionResponse,
  type McpServer,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk';
import { toErrorData } from '@shared/errors';
import { readBuildId } from '@shared/node/installation';
import type { Invocation } from '../invocation';
import { printToStderr } from '../terminal/output';
import { describeModes, readChoice } from './choices';
import { availableCommands } from './commands';
import { Conversation } from './conversation';
import { Editor } from './editor';
import { BrokerLink } from './link';
import { cancelTurn, takeTurn } from './turn';

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

function introduce(): InitializeResponse {
  return {
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: 'forgepilot', title: 'ForgePilot', version: readBuildId().version },
    authMethods: [],
    agentCapabilities: {
      loadSession: true,
      promptCapabilities: { image: true, embeddedContext: true },
      mcpCapabilities: { http: true },
      sessionCapabilities: { list: {}, resume: {}, close: {} },
    },
  };
}

/** Editors show an error's message alone, so the next step goes into it. `data` is the error as `--json` has it. */
async function explained<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (thrown) {
    if (thrown instanceof RequestError) throw thrown;
    const error = toErrorData(thrown);
    const code = error.code === 'INVALID_INPUT' ? INVALID_PARAMS : INTERNAL_ERROR;
    throw new RequestError(code, `${error.message} ${error.detail}`.trim(), error);
  }
}

function requireAbsolute(cwd: string): string {
  if (path.isAbsolute(cwd)) return cwd;
  throw RequestError.invalidParams({ cwd }, 'cwd must be an absolute path');
}

interface Opening {
  cwd: string;
  mcpServers?: McpServer[];
  sessionId?: string;
}

/** One editor's conversations. */
class Sessions {
  capabilities: ClientCapabilities = {};
  private readonly open = new Map<string, Conversation>();

  constructor(
    private readonly link: BrokerLink,
    private readonly connection: () => AgentConnection,
  ) {}

  get(sessionId: string): Conversation {
    const conversation = this.open.get(sessionId);
    if (!conversation) throw RequestError.sessionNotFound(sessionId);
    return conversation;
  }

  async begin(
    { cwd, mcpServers = [], sessionId }: Opening,
    replay = false,
  ): Promise<LoadSessionResponse & { sessionId: string }> {
    const broker = await this.link.broker();
    const project = await broker.call('projects.open', { path: requireAbsolute(cwd) });
    const taskIds = sessionId === undefined ? [] : await this.tasksOf(sessionId, project.id);
    const id = sessionId ?? randomUUID();
    const earlier = this.open.get(id);
    if (earlier?.turn) await cancelTurn(earlier);
    earlier?.close();

    const editor = new Editor(this.connection(), this.capabilities, id);
    const conversation = new Conversation(id, project, editor, this.link);
    conversation.offeredServers = mcpServers;
    conversation.profiles = (await broker.call('models.overview', {})).profiles.map(({ name }) => name);
    await conversation.open(taskIds, { replay });
    this.open.set(id, conversation);
    // After the response, because an editor drops updates for a session that it does not know yet.
    setImmediate(() => editor.send({ sessionUpdate: 'available_commands_update', availableCommands }));
    return { sessionId: id, modes: describeModes(conversation.choices), configOptions: conversation.options };
  }

  async list({ cwd, cursor }: ListSessionsRequest): Promise<ListSessionsResponse> {
    if (cursor && !/^\d{1,15}$/.test(cursor)) throw RequestError.invalidParams({ cursor }, 'no page gave this cursor');
    const broker = await this.link.broker();
    const known = cwd ? await broker.call('search.findProject', { path: requireAbsolute(cwd) }) : undefined;
    if (known === null) return { sessions: [] };
    const before = cursor ? Number(cursor) : undefined;
    const { conversations, next } = await broker.call('tasks.conversations', { projectId: known?.projectId, before });
    const paths = new Map((await broker.call('projects.list', {})).map((project) => [project.id, project.path]));
    const sessions = conversations.flatMap(({ id, projectId, title, updatedAt }) => {
      const folder = cwd || paths.get(projectId);
      return folder ? { sessionId: id, cwd: folder, title, updatedAt } : [];
    });
    return { sessions, ...(next !== null && { nextCursor: String(next) }) };
  }

  choose(sessionId: string, option: string, value: unknown): Conversation {
    const conversation = this.get(sessionId);
    const choice = readChoice(option, value, conversation.profiles);
    const { picked, choices: before } = conversation;
    conversation.choose(choice);
    const { mode, approval, profile } = conversation.choices;
    picked.hasSwitched ||= mode !== before.mode;
    picked.hasNewSettings ||= approval !== before.approval || profile !== before.profile;
    return conversation;
  }

  async cancel(sessionId: string): Promise<void> {
    const conversation = this.open.get(sessionId);
    if (conversation) await cancelTurn(conversation);
  }

  async close(sessionId: string): Promise<void> {
    const conversation = this.get(sessionId);
    // What the user drives in the window meanwhile is not this editor's to pause.
    if (conversation.turn) await cancelTurn(conversation);
    conversation.close();
    this.open.delete(sessionId);
  }

  private async tasksOf(id: string, projectId: string): Promise<string[]> {
    const broker = await this.link.broker();
    const page = /^[A-Za-z0-9-]{1,64}$/.test(id) && (await broker.call('tasks.conversations', { projectId, id }));
    const taskIds = page ? page.conversations[0]?.taskIds : undefined;
    if (taskIds) return taskIds;
    // One without a prompt is on no record.
    if (this.open.get(id)?.project.id === projectId) return [];
    throw RequestError.sessionNotFound(id);
  }
}

/** Until the editor closes standard input. Standard output carries nothing but the protocol. */
export async function serveEditor(invocation: Invocation): Promise<void> {
  if (process.stdin.isTTY)
    printToStderr('This command is for an editor to start. It reads the Agent Client Protocol; Ctrl-D ends it.');
  const link = new BrokerLink(invocation);
  const sessions = new Sessions(link, () => connection);
  const stream = ndJsonStream(
    Writable.toWeb(process.stdout),
    Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>,
  );
  const connection: AgentConnection = agent({ name: 'forgepilot' })
    .onRequest('initialize', ({ params }) => {
      sessions.capabilities = params.clientCapabilities ?? {};
      return introduce();
    })
    .onRequest('session/new', ({ params: { cwd, mcpServers } }) => explained(sessions.begin({ cwd, mcpServers })))
    .onRequest('session/load', ({ params }) => explained(sessions.begin(params, true)))
    .onRequest('session/resume', ({ params }) => explained(sessions.begin(params)))
    .onRequest('session/list', ({ params }) => explained(sessions.list(params)))
    .onRequest('session/close', ({ params }) => explained(sessions.close(params.sessionId)))
    .onRequest('session/set_mode', ({ params }) => void sessions.choose(params.sessionId, 'mode', params.modeId))
    .onRequest('session/set_config_option', ({ params: { sessionId, configId, value } }) => ({
      configOptions: sessions.choose(sessionId, configId, value).options,
    }))
    .onRequest('session/prompt', async ({ params, signal }) => ({
      stopReason: await explained(takeTurn(sessions.get(params.sessionId), params.prompt, signal)),
    }))
    .onNotification('session/cancel', ({ params }) => sessions.cancel(params.sessionId))
    .connect(stream);
  await connection.closed;
  await link.close();
  process.stdin.destroy();
}
