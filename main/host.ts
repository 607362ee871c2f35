import type { BrokerInfo } from '@shared/api/system';
import type { Caller } from '@shared/domain/caller';
import type { Channel } from '@shared/rpc/channel';
import type { InboundAnswer, InboundRequest } from './notify/inbound-request';

export interface WorkerProcess {
  pid: number;
  /** Closes when the process exits. */
  channel: Channel;
  /** To the name of the signal that ended it, or its exit code. */
  exited: Promise<string | number>;
  /** `SIGTERM` lets the worker clean up. Does nothing once it has exited. */
  kill(signal: 'SIGTERM' | 'SIGKILL'): void;
}

export interface WebServerOptions {
  host: string;
  port: number;
  token: string;
  /** The origin at which users reach a reverse proxy in front of it. */
  publicUrl?: string;
  /** Whom the browsers that sign in act as. */
  caller: Caller;
}

export interface WebServer {
  origin: string;
  close(): Promise<void>;
}

/** Stands before each call of a connection, and may delay or refuse it. */
export type CallGuard = (method: string, params: unknown, run: () => unknown) => Promise<unknown>;

/** What a host gets of the broker: a way to hand it connections. */
export interface Connections {
  /**
   * Serves the API on a channel until it closes. With `caller` the session is fixed, as for a window; without one the
   * client is trusted to begin its own, which only the owner-only socket may allow.
   */
  attach(channel: Channel, caller?: Caller, guard?: CallGuard): void;
  /** Whom a stored token stands for, on a server that `starter` began. Its sessions are closed when it is revoked. */
  callerOfToken(secret: string, starter: Caller): Caller | null;
  /** For a request that has a signature in place of a token. */
  receiveInbound(request: InboundRequest): Promise<InboundAnswer>;
}

export interface StopOptions {
  /** Another build takes over, and tool calls under way may finish. */
  atToolBoundary?: boolean;
  /** Someone ran `forgepilot stop` or quit the app, and so expects nothing to go on by itself. */
  byUser?: boolean;
}

export interface BrokerHandle extends Connections {
  /** Whether no client is attached, and no task or shell is running. */
  isIdle(): boolean;
  /** Whether stopping now would interrupt a task. */
  hasRunningTasks(): boolean;
  /** Whether stopping now would end a terminal's shell. */
  hasRunningShells(): boolean;
  /** Interrupts running tasks, ends the workers, closes the database, and then calls the host's `exit`. */
  stop(): Promise<void>;
}

/** All that differs between running the broker inside Electron and running it as a plain Node process. */
export interface Host {
  kind: BrokerInfo['host'];
  /** Starts a bundle as a worker. Rejects if the process cannot start. */
  forkWorker(entry: string): Promise<WorkerProcess>;
  serveWeb(connections: Connections, options: WebServerOptions): Promise<WebServer>;
  /** The broker has stopped; the process should end. `restart` says that only a new start can repair its database. */
  exit(options: { restart: boolean }): void;
}
