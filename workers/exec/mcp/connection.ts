import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { clipEnd } from '@shared/domain/clip';
import type { JsonObject } from '@shared/domain/json-values';
import type { McpLibrary, McpTool } from '@shared/domain/mcp';
import { maySignIn } from '@shared/domain/mcp-launch';
import { ForgeError } from '@shared/errors';
import { readBuildId } from '@shared/node/installation';
import { type Network, Outbound } from '@shared/node/outbound';
import type { Params } from '@shared/rpc/peer';
import type { ExecMcpProtocol, McpConnectParams, McpGreeting, McpOutcome, McpPick } from '@shared/workers/exec-mcp';
import type { Wrapped } from '../sandbox/launch';
import { causeOf, httpStatusOf, isTimeout, signInWanted, wantedScopeOf } from './failures';
import { expandPick, readLibrary, readPick } from './library';
import { ServerLog } from './log';
import { describeValue, readResult } from './results';
import { confineServer } from './sandbox';
import { GroupedStdioTransport, MAX_MESSAGE_BYTES } from './stdio';
import { passListsUnchecked, readToolPage } from './tool-pages';
import { describeTool, readAllTools } from './tools';
import { type Broker, localTransport, processOf, remoteTransport } from './transports';

/** The first `npx` or `uvx` downloads the server. */
const START_LIMIT_MS = 60_000;
/** An older local server may meet the question for its revision with silence. */
const PROBE_LIMIT_MS = 15_000;
const LIST_LIMIT_MS = 30_000;
/** A remote server is told that the session is over, and not waited for. */
const FAREWELL_MS = 300;
/** Between two lists, for a server that announces a change whenever it is asked for one. */
const RELIST_PAUSE_MS = 250;
const MAX_PROBLEM_LENGTH = 1000;

/** One run of one server. Once it has ended, the broker makes a new one. */
export class Connection {
  tools: McpTool[] = [];
  revision = 0;
  private definitions = new Map<string, JsonObject & { name: string }>();
  private client!: Client;
  private transport: GroupedStdioTransport | StreamableHTTPClientTransport | undefined;
  private confining: Promise<void> | undefined;
  private confined: Wrapped | undefined;
  private readonly outbound: Outbound;
  private readonly log: ServerLog;
  private readonly calls = new Map<string, AbortController>();
  private readonly ending = Promise.withResolvers<string | null>();
  private closing: Promise<void> | undefined;
  private listing: Promise<void> = Promise.resolve();
  private isListDue = false;
  private listedAt = 0;

  constructor(
    private readonly params: McpConnectParams,
    private readonly broker: Broker,
  ) {
    const { key, proxy } = params;
    this.log = new ServerLog((lines) => broker.notify('mcpLogged', { key, lines }));
    // Each request has its own time limit, and the stream of notifications is silent for as long as it likes.
    const limits = { firstByteMs: 0, idleMs: 0, maxResponseBytes: MAX_MESSAGE_BYTES };
    const announce: Network['announce'] = (departure) => broker.call('mcpAnnounce', { key, departure });
    this.outbound = new Outbound({ proxy, announce }, limits);
  }

  /** With the cause, unless it was asked to end. */
  get ended(): Promise<string | null> {
    return this.ending.promise;
  }

  async open(): Promise<McpGreeting> {
    try {
      await (this.confining = this.confine());
      if (this.closing) throw new Error('it was stopped');
      await this.greet(this.params.isLegacy).catch((error: unknown) => this.greetOtherwise(error));
      await (this.listing = this.list());
    } catch (error) {
      const cause = this.exitCause ?? causeOf(error);
      await this.close(cause);
      throw this.refused(error) ?? this.unavailable(`could not start: ${cause}`);
    }
    const { name = '', version = '' } = this.client.getServerVersion() ?? {};
    const protocol = this.client.getNegotiatedProtocolVersion() ?? '';
    const isLegacy = this.client.getProtocolEra() !== 'modern';
    return { name: clipEnd(name, 100), version: clipEnd(version, 50), protocol, isLegacy };
  }

  /** A schema that cannot be compiled leaves the checking to the server. */
  check(tool: string, args: JsonObject): string | null {
    try {
      const schema = this.definitions.get(tool)?.inputSchema as JsonObject;
      const { errorMessage } = new AjvJsonSchemaValidator().getValidator(schema)(args);
      return errorMessage ? clipEnd(errorMessage.replace(/\bdata[/ ]/g, ''), MAX_PROBLEM_LENGTH) : null;
    } catch {
      return null;
    }
  }

  async call(request: Params<ExecMcpProtocol, 'mcpCall'>, mayRepeat = true): Promise<McpOutcome> {
    const { callId, tool: name, args, timeoutSeconds, artifactFolder } = request;
    const stop = new AbortController();
    this.calls.set(callId, stop);
    // Without its output schema: a result that breaks that is still worth reading.
    const toolDefinition = { name, inputSchema: this.definitions.get(name)?.inputSchema ?? {} } as Tool;
    const options = { signal: stop.signal, timeout: timeoutSeconds * 1000, toolDefinition };
    const digestNow = (): string | undefined => this.tools.find((tool) => tool.name === name)?.digest;
    const agreed = digestNow();
    let result;
    try {
      result = await this.client.callTool({ name, arguments: args }, options);
    } catch (error) {
      if (stop.signal.aborted) throw new ForgeError('CANCELLED', 'The call was stopped.', { recoverable: true });
      // The server has forgotten the session, so it has done nothing.
      const renews = httpStatusOf(error) === 404 && mayRepeat;
      const failure: unknown = renews ? await this.renew().catch((cause: unknown) => cause) : error;
      if (failure) return await this.explain(failure, timeoutSeconds);
      if (digestNow() === agreed) return await this.call(request, false);
      throw new ForgeError('MCP_TOOL_DENIED', `The tool ${name} has changed since this call was allowed.`, {
        detail: 'Nothing was done. If it is still wanted, call it again.',
      });
    } finally {
      this.calls.delete(callId);
    }
    // A list that the call has changed is known before its result is.
    await this.listing;
    return readResult(result, name, artifactFolder);
  }

  library(): Promise<McpLibrary> {
    return readLibrary(this.client, (note) => this.log.add(`${note}\n`));
  }

  read(pick: McpPick, timeoutSeconds: number): Promise<McpOutcome> {
    return readPick(this.client, expandPick(pick), timeoutSeconds * 1000).then(
      (text) => ({ text, isError: false, images: [] }),
      (error: unknown) => this.explain(error, timeoutSeconds),
    );
  }

  cancel(callId: string): void {
    this.calls.get(callId)?.abort();
  }

  close(cause: string | null = null): Promise<void> {
    return (this.closing ??= Promise.resolve().then(async () => {
      const { transport } = this;
      if (transport instanceof StreamableHTTPClientTransport && cause === null) {
        const farewell = transport.terminateSession().catch(() => {});
        await Promise.race([farewell, sleep(FAREWELL_MS)]);
      }
      await transport?.close();
      await this.confining?.catch(() => {});
      await Promise.allSettled([this.outbound.close(), this.confined?.release()]);
      for (const pid of this.confined?.helpers ?? []) this.broker.notify('processEnded', { pid });
      this.log.finish();
      this.ending.resolve(cause);
    }));
  }

  private get exitCause(): string | null {
    return this.transport instanceof GroupedStdioTransport ? this.transport.cause : null;
  }

  private newTransport(): NonNullable<Connection['transport']> {
    const { params, broker } = this;
    const { launch } = params;
    if (launch.transport === 'http') return remoteTransport(params, launch, this.outbound, broker);
    return localTransport(this.confined ?? processOf(params, launch), broker, (text) => this.log.add(text));
  }

  private async confine(): Promise<void> {
    const { launch, sandbox } = this.params;
    if (!sandbox || launch.transport !== 'stdio') return;
    this.confined = await confineServer(processOf(this.params, launch), this.params, sandbox);
    for (const pid of this.confined.helpers) this.broker.notify('processStarted', { pid });
  }

  private async greet(isLegacy: boolean): Promise<void> {
    const { root, launch } = this.params;
    const probe = launch.transport === 'stdio' ? { timeoutMs: PROBE_LIMIT_MS } : {};
    const client = (this.client = new Client(
      { name: 'ForgePilot', version: readBuildId().version },
      {
        capabilities: root ? { roots: {} } : {},
        versionNegotiation: { mode: isLegacy ? 'legacy' : 'auto', probe },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => this.listAgain() } },
        logger: {},
      },
    ));
    if (root) client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
      this.log.add(`${level}: ${typeof data === 'string' ? data : describeValue(data)}\n`),
    );
    const transport = (this.transport = this.newTransport());
    await client.connect(transport, { timeout: START_LIMIT_MS });
    passListsUnchecked(transport);
    client.onclose = () => void (client === this.client && this.close(this.exitCause ?? 'it closed the connection'));
  }

  /**
   * Some older servers exit at any request that comes before their handshake. A newer one refuses that handshake, which
   * it gets if it was slow to start or has been updated.
   */
  private async greetOtherwise(error: unknown): Promise<void> {
    const hasExited = this.exitCause !== null && !this.params.isLegacy;
    if (!hasExited && !(error instanceof ProtocolError)) throw error;
    await this.transport?.close();
    if (this.closing) throw error;
    this.log.beginAnew();
    await this.greet(hasExited);
  }

  /** A server that has forgotten its sessions may well have been updated. */
  private async renew(): Promise<void> {
    const expired = this.client;
    await this.greet(true).finally(() => expired.close());
    await this.list();
  }

  private async list(): Promise<void> {
    const { client } = this;
    const signal = AbortSignal.timeout(LIST_LIMIT_MS);
    const note = (text: string): void => this.log.add(`${text}\n`);
    if (client.getServerCapabilities()?.tools)
      this.definitions = await readAllTools((cursor) => readToolPage(client, cursor, signal), note);
    const tools = [...this.definitions.values()].map((tool) => describeTool(tool, this.params.launchDigest));
    this.listedAt = performance.now();
    if (this.revision > 0 && JSON.stringify(tools) === JSON.stringify(this.tools)) return;
    this.tools = tools;
    if (this.revision++ > 0) this.broker.notify('mcpToolsChanged', { key: this.params.key });
  }

  private listAgain(): void {
    if (this.isListDue) return;
    this.isListDue = true;
    this.listing = this.listing
      .then(async () => {
        await sleep(Math.max(0, this.listedAt + RELIST_PAUSE_MS - performance.now()));
        this.isListDue = false;
        if (!this.closing) await this.list();
      })
      .catch((error: unknown) => this.log.add(`Its tools could not be listed again: ${causeOf(error)}.\n`));
  }

  /** A refusal by the server is a result. Anything else fails this call, and may end the connection. */
  private async explain(error: unknown, timeoutSeconds: number): Promise<McpOutcome> {
    if (isTimeout(error)) {
      const message = `The MCP server "${this.params.name}" did not answer within ${timeoutSeconds} s.`;
      const detail = 'The call was cancelled, and may have done all, part or none of its work.';
      throw new ForgeError('MCP_SERVER_UNAVAILABLE', message, { detail, recoverable: true });
    }
    const refusal = this.refused(error);
    if (refusal) throw refusal;
    const isLost = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
    const isAnswer = error instanceof ProtocolError || (error instanceof SdkError && !isLost && !httpStatusOf(error));
    if (isAnswer && !this.closing) return { text: causeOf(error), isError: true, images: [] };
    const cause = this.exitCause ?? causeOf(error);
    await this.close(cause);
    throw this.unavailable(`failed during the call: ${cause}`);
  }

  /** The connection stays, and works again once the user has signed in. */
  private refused(error: unknown): ForgeError | null {
    const { key, name, launch } = this.params;
    const scope = maySignIn(launch) ? wantedScopeOf(error) : null;
    if (scope === null) return null;
    this.broker.notify('mcpWantsSignIn', { key, scope });
    return signInWanted(name, scope);
  }

  private unavailable(what: string): ForgeError {
    const tail = this.log.finish();
    const detail = tail ? `Its last words:\n${tail}` : 'Check its settings, and start it again.';
    const message = `The MCP server "${this.params.name}" ${what}.`;
    return new ForgeError('MCP_SERVER_UNAVAILABLE', message, { detail, recoverable: true });
  }
}
