import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { clipEnd } from '@shared/domain/clip';
import type { McpLaunch, McpTool } from '@shared/domain/mcp';
import type { McpState } from '@shared/domain/mcp-terms';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import type { Params, Remote } from '@shared/rpc/peer';
import type { ExecMcpProtocol, McpGreeting, McpOutcome, McpPick } from '@shared/workers/exec-mcp';
import type { WholeExecProtocol } from '@shared/workers/exec-review';
import type { Services } from '../services';
import { type Activity, activityOf } from './activity';
import { emptyLibrary, readCatalog, writeCatalog } from './catalog';
import { listeners } from './host';
import { announcerFor, isRemote, prepareLaunch } from './launch';
import type { Placement } from './placement';
import { folderOf, launchDigestOf } from './saved';
import { tokenFor } from './tokens';

export const MAX_RESTARTS = 3;
/** Doubles with each restart. */
const FIRST_BACKOFF_MS = 200;
/** A server that ran for this long before it ended is not in a loop of crashes. */
const CRASH_MEMORY_MS = 600_000;
/** A worker that has not closed a server by then is stuck, and its supervisor ends both. */
const CLOSE_LIMIT_MS = 2000;
const MAX_ERROR_LENGTH = 300;

type Call = Omit<Params<ExecMcpProtocol, 'mcpCall'>, 'key' | 'callId'>;

/** One server for one task, or for the user, through all its restarts. */
export class Instance {
  state: McpState = 'stopped';
  error: ErrorData | null = null;
  restarts = 0;
  /** They stay through a crash, as the next call starts the server again. */
  tools: McpTool[] = [];
  /** The worker's name for the present run, while there is one. */
  private key: string | null = null;
  private starting: Promise<void> | null = null;
  private listing: Promise<unknown> = Promise.resolve();
  private isDismissed = false;
  private readonly exec: Remote<WholeExecProtocol>;
  private readonly activity: Activity;
  private readonly folder: string;

  constructor(
    private readonly services: Services,
    readonly placement: Placement,
  ) {
    const { taskId, server, caller } = placement;
    this.exec = services.supervisor.exec(taskId);
    this.activity = activityOf(server);
    this.folder = folderOf(services.dataFolder, caller.identity.tenant, server);
  }

  get isExhausted(): boolean {
    return this.state === 'failed' && this.restarts >= MAX_RESTARTS;
  }

  /** Returns once it runs. `admit` comes before a start, and may refuse it. */
  async ensure(admit?: () => Promise<void>): Promise<void> {
    if (this.state === 'running') return;
    if (this.isExhausted && this.error) {
      const message = `${this.error.message} It has been started again ${MAX_RESTARTS} times, and stays down.`;
      throw ForgeError.from({ ...this.error, message });
    }
    await (this.starting ??= this.start(admit).finally(() => (this.starting = null)));
  }

  /** Returns once every change of the tools that has been told of is known. */
  async listed(): Promise<McpTool[]> {
    await this.listing;
    return this.tools;
  }

  check(tool: string, args: Record<string, unknown>): Promise<string | null> {
    return this.exec.call('mcpCheck', { key: this.requireKey(), tool, args });
  }

  async call(call: Call, taskId: string | null, signal?: AbortSignal): Promise<McpOutcome & { durationMs: number }> {
    signal?.throwIfAborted();
    const [key, callId, time, start] = [this.requireKey(), randomUUID(), new Date().toISOString(), performance.now()];
    const note = (problem: string | null): number => {
      const durationMs = Math.round(performance.now() - start);
      const error = problem && clipEnd(this.services.redactor.redact(problem), MAX_ERROR_LENGTH);
      this.activity.noteCall({ time, tool: call.tool, taskId, durationMs, error });
      return durationMs;
    };
    const cancel = (): void => void this.exec.call('mcpCancel', { key, callId }).catch(() => {});
    signal?.addEventListener('abort', cancel);
    try {
      const outcome = await this.exec.call('mcpCall', { ...call, key, callId });
      return { ...outcome, durationMs: note(outcome.isError ? outcome.text : null) };
    } catch (error) {
      const masked = this.masked(error);
      note(masked.message);
      throw ForgeError.from(masked);
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  read(pick: McpPick, timeoutSeconds: number): Promise<McpOutcome> {
    return this.exec.call('mcpRead', { key: this.requireKey(), pick, timeoutSeconds }).catch((error: unknown) => {
      throw ForgeError.from(this.masked(error));
    });
  }

  /** For good. Returns once its processes are gone. */
  async stop(): Promise<void> {
    this.isDismissed = true;
    this.state = 'stopped';
    const { key } = this;
    if (!key) return;
    const closing = this.exec.call('mcpClose', { key }).catch(() => {});
    await Promise.race([closing, sleep(CLOSE_LIMIT_MS, null, { ref: false })]);
  }

  private requireKey(): string {
    if (this.key && !this.isDismissed) return this.key;
    const message = `The MCP server "${this.placement.server.name}" is not running.`;
    throw new ForgeError('MCP_SERVER_UNAVAILABLE', message, { recoverable: true });
  }

  private async start(admit?: () => Promise<void>): Promise<void> {
    const { services, placement } = this;
    const isRestart = this.state === 'failed';
    this.state = 'starting';
    const key = randomUUID();
    try {
      if (isRestart) await sleep(FIRST_BACKOFF_MS * 2 ** this.restarts++, null, { ref: false });
      await admit?.();
      const params = await prepareLaunch(services, placement);
      // The user's own start asks anew, so that a server which has been updated is met as it now is.
      const known = placement.taskId ? await readCatalog(this.folder, params.launchDigest) : null;
      if (!this.isDismissed) this.key = key;
      let greeting: McpGreeting | undefined = undefined;
      const list = (): Promise<void> => this.list(key, greeting, isRemote(params.launch));
      this.listen(key, params.launch, () => void (this.listing = this.listing.then(list).catch(() => {})));
      const isLegacy = !isRestart && (known?.greeting.isLegacy ?? false);
      greeting = await this.exec.call('mcpConnect', { ...params, key: this.requireKey(), isLegacy });
      this.requireKey();
      this.watch(key);
      await list();
      this.requireKey();
    } catch (error) {
      throw ForgeError.from(this.fail(key, error));
    }
    this.state = 'running';
    this.error = this.activity.error = null;
    // A scope that one tool lacks is still wanted after a good start.
    this.activity.wantedScope ||= null;
  }

  private listen(key: string, launch: McpLaunch, toolsChanged: () => void): void {
    const { services, placement } = this;
    const { taskId } = placement;
    listeners.set(key, {
      toolsChanged,
      logged: (lines) =>
        this.activity.noteLines(
          taskId,
          lines.map((line) => services.redactor.redact(line)),
        ),
      announce: announcerFor(services, placement),
      ...(launch.transport === 'http' && { token: (refused) => tokenFor(services, placement, launch.url, refused) }),
      wantsSignIn: (scope) => (this.activity.wantedScope = services.redactor.redact(scope)),
    });
  }

  private async list(key: string, greeting: McpGreeting | undefined, isFarAway: boolean): Promise<void> {
    if (!greeting) return;
    let tools: McpTool[] = [];
    for (let [revision, total] = [0, 1]; tools.length < total;) {
      if (this.key !== key || this.isDismissed) return;
      const page = await this.exec.call('mcpTools', { key, from: tools.length });
      const isStale = tools.length > 0 && page.revision !== revision;
      tools = isStale ? [] : [...tools, ...page.tools.map((tool) => ({ ...this.withMasks(tool), name: tool.name }))];
      ({ revision, total } = page);
    }
    this.tools = tools.map((tool) => ({ ...tool, network: tool.network || isFarAway }));
    const launchDigest = launchDigestOf(this.placement.server);
    const library =
      this.placement.taskId === null
        ? this.withMasks(await this.exec.call('mcpLibrary', { key }))
        : ((await readCatalog(this.folder, launchDigest))?.library ?? emptyLibrary);
    if (this.isDismissed) return;
    const catalog = { launchDigest, greeting: this.withMasks(greeting), tools: this.tools, library };
    await writeCatalog(this.folder, catalog).catch((error: unknown) =>
      this.services.log.failure({ module: 'tools', operation: 'mcpCatalog' }, error),
    );
  }

  private watch(key: string): void {
    const startedAt = performance.now();
    const { server, taskId } = this.placement;
    void this.exec
      .call('mcpAwaitEnd', { key })
      .catch(() => 'its worker has ended')
      .then((cause) => {
        const message = `The MCP server "${server.name}" has stopped: ${cause ?? 'it was closed'}.`;
        this.fail(
          key,
          new ForgeError('MCP_SERVER_UNAVAILABLE', message, { detail: 'Its log may say why.', recoverable: true }),
        );
        if (performance.now() - startedAt > CRASH_MEMORY_MS) this.restarts = 0;
        // A task starts its own again when it next needs it.
        if (taskId === null && !this.isDismissed) this.ensure().catch(() => {});
      });
  }

  private fail(key: string, cause: unknown): ErrorData {
    listeners.delete(key);
    if (this.key === key) this.key = null;
    const error = this.masked(cause);
    if (this.isDismissed) return toErrorData(new ForgeError('CANCELLED', 'The MCP server was stopped.'));
    this.state = 'failed';
    this.activity.noteLines(this.placement.taskId, [error.message]);
    return (this.error = this.activity.error = error);
  }

  /** What a server says of itself goes to models, to viewers and to the disk, and may repeat a secret that it was given. */
  private withMasks<Said>(said: Said): Said {
    const { redactor } = this.services;
    return JSON.parse(JSON.stringify(said), (_name, value: unknown) =>
      typeof value === 'string' ? redactor.redact(value) : value,
    ) as Said;
  }

  private masked(cause: unknown): ErrorData {
    const [error, { redactor }] = [toErrorData(cause), this.services];
    return { ...error, message: redactor.redact(error.message), detail: redactor.redact(error.detail) };
  }
}
