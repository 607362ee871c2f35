import { randomUUID } from 'node:crypto';
import type {
  AgentConnection,
  ClientCapabilities,
  CreateElicitationResponse,
  ElicitationSchema,
  PermissionOption,
  SessionUpdate,
  ToolCall,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { toErrorData } from '@shared/errors';
import { printToStderr } from '../terminal/output';
import { describeError } from '../views/error';
import { fenced } from './markdown';

export function agentMessage(markdown: string): SessionUpdate {
  // The blank line is for editors that join one message to the next.
  const content = { type: 'text', text: `${markdown}\n\n` } as const;
  return { sessionUpdate: 'agent_message_chunk', messageId: randomUUID(), content };
}

/** One conversation's side of the editor. Updates leave in the order of asking, though some must be fetched first. */
export class Editor {
  private queue: Promise<void> = Promise.resolve();
  private readonly calls = new Set<string>();

  constructor(
    private readonly connection: AgentConnection,
    private readonly capabilities: ClientCapabilities,
    private readonly sessionId: string,
  ) {}

  get isGone(): boolean {
    return this.connection.signal.aborted;
  }

  get hasForms(): boolean {
    return Boolean(this.capabilities.elicitation?.form);
  }

  /** An update that cannot be made is left out, because the task goes on whether or not it is shown. */
  enqueue(make: () => SessionUpdate[] | Promise<SessionUpdate[]>): void {
    this.queue = this.queue
      .then(async () => {
        for (const update of await make()) await this.deliver(update);
      })
      .catch((error: unknown) => void (this.isGone || printToStderr(describeError(toErrorData(error)))));
  }

  send(update: SessionUpdate): void {
    this.enqueue(() => [update]);
  }

  say(markdown: string): void {
    if (markdown) this.send(agentMessage(markdown));
  }

  show(view: string, options?: { keepLines: boolean }): void {
    this.say(fenced(view, options));
  }

  updateCall(update: ToolCallUpdate): void {
    this.send({ sessionUpdate: 'tool_call_update', ...update });
  }

  flush(): Promise<void> {
    return this.queue;
  }

  /**
   * The id of the option that was picked; null if the question was dismissed, or `signal` has withdrawn it. Some editors
   * keep one option of each kind and put their own words on it, so no kind comes twice and the title says what is asked.
   */
  async ask(toolCall: ToolCall, options: PermissionOption[], signal: AbortSignal): Promise<string | null> {
    this.send({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending' });
    const response = await this.request(signal, (settings) =>
      this.connection.client.request(
        'session/request_permission',
        { sessionId: this.sessionId, toolCall, options },
        settings,
      ),
    );
    const picked = response?.outcome.outcome === 'selected' ? response.outcome.optionId : null;
    return options.find(({ optionId }) => optionId === picked)?.optionId ?? null;
  }

  askForm(message: string, schema: ElicitationSchema, signal: AbortSignal): Promise<CreateElicitationResponse | null> {
    const form = { sessionId: this.sessionId, mode: 'form', message, requestedSchema: schema } as const;
    return this.request(signal, (settings) => this.connection.client.request('elicitation/create', form, settings));
  }

  private async request<Response>(
    signal: AbortSignal,
    send: (settings: { cancellationSignal: AbortSignal; stopWaitingOnCancel: true }) => Promise<Response>,
  ): Promise<Response | null> {
    await this.flush();
    if (signal.aborted) return null;
    try {
      const response = await send({ cancellationSignal: signal, stopWaitingOnCancel: true });
      return signal.aborted ? null : response;
    } catch (error) {
      if (signal.aborted || this.isGone) return null;
      throw error;
    }
  }

  /** A call that asks first is announced then, and again as it starts. The protocol announces each once. */
  private deliver(given: SessionUpdate): Promise<void> {
    const isRepeat = given.sessionUpdate === 'tool_call' && this.calls.has(given.toolCallId);
    if (given.sessionUpdate === 'tool_call') this.calls.add(given.toolCallId);
    if (given.sessionUpdate === 'tool_call_update' && !this.calls.has(given.toolCallId)) return Promise.resolve();
    const update: SessionUpdate = isRepeat ? { ...given, sessionUpdate: 'tool_call_update' } : given;
    return this.connection.client.notify('session/update', { sessionId: this.sessionId, update });
  }
}
