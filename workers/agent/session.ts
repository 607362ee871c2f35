import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Reply } from '@shared/domain/conversation';
import type { RequestReport, RequestShape, Usage } from '@shared/workers/agent';
import { isEssential } from './compact';
import { estimateTokens } from './context-window';
import type { OnDelta } from './model';
import { loadProvider } from './providers';
import { withoutCredentials } from './providers/credentials';
import { diagnose, invalidReply, serverName } from './providers/diagnosis';
import { Refusal } from './providers/failures';
import { IMAGE_TOKENS, imagesOf, loadPictures } from './providers/pictures';
import type { Chat, ChatRequest, Connection, Errand } from './providers/provider';
import { withTextCalls } from './providers/text-calls';
import { replayable, ToolNames, wireTools } from './providers/wire';

/** Our estimate of a request errs towards too many tokens, so this much is asked for even where it leaves less. */
const MIN_ROOM_TOKENS = 256;
const namesBadTool =
  /invalid schema for (?:function|tool) ['"`]([\w-]+)|tools[.[](\d+)\]?\.(?:custom\.|function\.)?(?:input_schema|parameters)/i;

export interface Answer {
  reply: Reply;
  usage: Usage;
  /** The server stopped the model at a token limit, so no call of the reply may be run. */
  cut: boolean;
  durationMs: number;
}

interface Sending {
  shape?: RequestShape;
  /** Where it is smaller than the server said. */
  window?: number;
  /** The request's size, where the caller has estimated it already. */
  inputTokens?: number;
  maxOutputTokens?: number;
  onDelta?: OnDelta;
  /** The server refused a part of the request, which is sent again without it. */
  onAdapted?(cause: string): void;
  /** Throws where the answer is of no use, so that the attempt goes on record as a failure. */
  judge?(answer: Answer): void;
}

function counted(value: unknown): number {
  return typeof value === 'number' && value > 0 ? Math.round(value) : 0;
}

/** The requests of one piece of work to one model. Each attempt is reported, and what it throws is a `Diagnosis`. */
export class Session {
  /** The tools whose schemas the server has refused. */
  readonly refusedTools = new Set<string>();
  private chat: Chat | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly options: { deadline?: AbortSignal; artifactFolder?: string; assumesVision?: true } = {},
  ) {}

  async open(): Promise<Chat> {
    const { connection } = this;
    const start = performance.now();
    try {
      return (this.chat ??= await (
        await loadProvider(connection.provider)
      ).openChat(connection, this.options.deadline));
    } catch (thrown) {
      const diagnosis = diagnose(thrown, connection);
      await this.report({
        durationMs: Math.round(performance.now() - start),
        httpStatus: (thrown instanceof Refusal && thrown.status) || null,
        errorCode: diagnosis.error.code,
      });
      throw diagnosis;
    }
  }

  /** Call `open` first. */
  get seesImages(): boolean | undefined {
    return this.connection.vision ?? this.chat?.seesImages ?? this.options.assumesVision;
  }

  async send(request: ChatRequest, sending: Sending = {}): Promise<Answer> {
    const { connection, options } = this;
    const chat = await this.open();
    const offered = request.tools.filter(({ name }) => !this.refusedTools.has(name));
    const names = new ToolNames(offered);
    const tools = wireTools(offered, names);
    const pictures = await loadPictures(this.seesImages ? imagesOf(request.messages) : [], options.artifactFolder);
    const estimate = (sending.inputTokens ?? estimateTokens(request)) + pictures.size * IMAGE_TOKENS;
    // vLLM and Anthropic count the output that is asked for against the window.
    const roomTokens = Math.max(Math.floor((sending.window ?? chat.window) - estimate), MIN_ROOM_TOKENS);
    const limit = Math.min(connection.maxOutputTokens ?? Infinity, sending.maxOutputTokens ?? Infinity);
    const maxOutputTokens = limit === Infinity ? undefined : Math.min(limit, roomTokens);
    const wire = {
      ...request,
      tools,
      messages: replayable(request.messages, names, pictures),
      maxOutputTokens,
      roomTokens,
    };

    const trace: NonNullable<Errand['trace']> = { sentAt: performance.now() };
    const elapsedMs = (): number => Math.round(performance.now() - (trace.sentAt ?? 0));
    const shape = sending.shape && { ...sending.shape, tools: offered.map(({ name }) => name) };
    const facts: Partial<RequestReport> = { shape: shape ?? null };
    const report = async (): Promise<void> =>
      this.report({ ...facts, durationMs: elapsedMs(), httpStatus: trace.status ?? null }, trace.body);
    let answer: Answer;
    try {
      const errand = { deadline: options.deadline, messages: request.messages, trace };
      const {
        reply: given,
        usage: told,
        cut,
      } = await chat.send(wire, errand, (channel, text) => {
        facts.firstTokenMs ??= elapsedMs();
        sending.onDelta?.(channel, text);
      });
      const [cacheReadTokens, cacheWriteTokens] = [counted(told.cacheReadTokens), counted(told.cacheWriteTokens)];
      const usage = (facts.usage = {
        inputTokens: counted(told.inputTokens) || estimate,
        outputTokens: counted(told.outputTokens) || estimateTokens(given),
        ...(cacheReadTokens > 0 && { cacheReadTokens }),
        ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
      });
      const reply = cut ? given : withTextCalls(given, tools);
      if (!reply)
        throw invalidReply(
          connection,
          'it wrote a tool call as text, incomplete or to no tool that it has',
          'callProperly',
        );
      answer = {
        reply: { ...reply, calls: reply.calls.map((call) => ({ ...call, name: names.fromWire(call.name) })) },
        usage,
        cut,
        durationMs: elapsedMs(),
      };
      sending.judge?.(answer);
    } catch (thrown) {
      const diagnosis = diagnose(thrown, connection);
      facts.errorCode = diagnosis.error.code;
      await report();
      const isBadRequest =
        thrown instanceof Refusal && diagnosis.kind === 'final' && [400, 422].includes(thrown.status ?? 0);
      const refused = isBadRequest && (this.dropTool(thrown, offered, names) ?? chat.adapt?.(thrown));
      if (!refused) throw diagnosis;
      sending.onAdapted?.(`${serverName(connection)} refused ${refused}, so the request was changed.`);
      return this.send(request, sending);
    }
    await report();
    return answer;
  }

  private dropTool({ message }: Refusal, offered: ChatRequest['tools'], names: ToolNames): string | undefined {
    const [, sentName, index] = namesBadTool.exec(message) ?? [];
    const name = offered.find((tool, at) => names.toWire(tool.name) === sentName || String(at) === index)?.name;
    if (!name || isEssential(name)) return undefined;
    this.refusedTools.add(name);
    return `the tool ${name}`;
  }

  private async keepRaw(body: string | undefined): Promise<string | null> {
    const { rawFolder } = this.connection;
    if (!rawFolder || !body) return null;
    const name = `request-${randomUUID()}.json`;
    await mkdir(rawFolder, { recursive: true, mode: 0o700 });
    await writeFile(path.join(rawFolder, name), withoutCredentials(body, this.connection), { mode: 0o600 });
    return name;
  }

  /** A reply that has been paid for is not given up because its record could not be written. */
  private async report(facts: Partial<RequestReport>, body?: string): Promise<void> {
    const rawFile = await this.keepRaw(body).catch(() => null);
    const nothing = { durationMs: 0, firstTokenMs: null, httpStatus: null, errorCode: null, usage: null, shape: null };
    await this.connection.report({ ...nothing, ...facts, rawFile, ticket: this.connection.ticket }).catch(() => {});
  }
}
