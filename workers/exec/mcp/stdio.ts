import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { endLeftovers, endProcessTree } from '@shared/node/process-tree';
import spawn from 'cross-spawn';
import { locateProgram } from '../commands/locate';
import type { Launch } from '../sandbox/launch';

/** Room for a few screenshots in one result. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
/** After its input is closed. Short, because cancelling a task must take under a second. */
const EXIT_GRACE_MS = 200;
/** For its last words, where a process that cannot be found still holds the pipes. */
const DRAIN_MS = 200;

export interface ProcessWatcher {
  started(pid: number): void;
  ended(pid: number): void;
  wrote(text: string): void;
}

/**
 * The library's own transport signals only the process that it started, and under `npx` the server is a descendant of
 * that. This one gives the server a process group, and ends all of it.
 */
export class GroupedStdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Set where it ended without being asked to. */
  cause: string | null = null;
  private child: ChildProcess | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly watcher: ProcessWatcher,
  ) {}

  /** By this and `stderr` the client knows a local server, whose silence at the first question is no outage. */
  get pid(): number | null {
    return this.child?.pid ?? null;
  }

  get stderr(): Readable | null {
    return this.child?.stderr ?? null;
  }

  async start(): Promise<void> {
    const program = await locateProgram(this.launch);
    if (this.closing) throw new Error('it was stopped');
    const { args, cwd, env } = this.launch;
    const detached = process.platform !== 'win32';
    const child = (this.child = spawn(program, args, { cwd, env, detached, stdio: 'pipe', windowsHide: true }));
    if (child.pid !== undefined) this.watcher.started(child.pid);
    const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
    child.stdout?.on('data', (chunk: Buffer) => this.receive(buffer, chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.watcher.wrote(text));
    // Its exit tells more than the broken pipe does.
    child.stdin?.on('error', () => {});
    child.on('error', () => void this.close());
    child.on('exit', (code, signal) => this.end(signal ? `it was ended by ${signal}` : `it exited with code ${code}`));
    await once(child, 'spawn');
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private receive(buffer: ReadBuffer, chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      return this.end(`it sent a message of more than ${MAX_MESSAGE_BYTES / 1024 ** 2} MB`);
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        this.watcher.wrote('A line of its output is JSON but no MCP message, and was skipped.\n');
      }
    }
  }

  private end(cause: string): void {
    if (!this.closing) this.cause = cause;
    void this.close();
  }

  private async shutDown(): Promise<void> {
    const { child } = this;
    if (child?.pid !== undefined) {
      child.stdin?.end();
      if (child.exitCode === null && child.signalCode === null)
        await once(child, 'exit', { signal: AbortSignal.timeout(EXIT_GRACE_MS) }).catch(() => {});
      await (child.exitCode === null ? endProcessTree(child.pid) : endLeftovers(child.pid));
      const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
      const signal = AbortSignal.timeout(DRAIN_MS);
      await Promise.allSettled(streams.map((stream) => stream.closed || once(stream, 'close', { signal })));
      for (const stream of streams) stream.destroy();
      this.watcher.ended(child.pid);
    }
    this.onclose?.();
  }
}
