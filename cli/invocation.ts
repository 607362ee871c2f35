import path from 'node:path';
import type { Command } from 'commander';
import type { ClientProtocol } from '@shared/api';
import type { Project } from '@shared/domain/project';
import type { Broker } from '@shared/node/broker-client';
import { findDataFolder } from '@shared/node/data-folder';
import { tellOfRestoration } from './broker/restoration';
import { beginSession } from './broker/session';
import type { ExitCode } from './exit-codes';
import { print, printJson, printToStderr } from './terminal/output';
import { dim } from './terminal/text';

/** One run of one command: its common options, and its connection to the broker. */
export class Invocation {
  readonly json: boolean;
  /** Whether a person is there to be asked. */
  readonly interactive: boolean;
  /** The folder that `-C` names, if it was given. */
  readonly namedFolder: string | undefined;
  readonly dataFolder: string = findDataFolder();
  /** Hears what the broker sends after `events.subscribe`. */
  subscriber: Partial<ClientProtocol> = {};
  private connection: Broker | undefined;

  constructor(command: Command) {
    const { C: folder, json = false } = command.optsWithGlobals<{ C?: string; json?: boolean }>();
    this.json = json;
    this.interactive = !json && Boolean(process.stdin.isTTY && process.stdout.isTTY);
    this.namedFolder = folder === undefined ? undefined : path.resolve(folder);
  }

  /** Starts the broker if none is running. */
  async broker(): Promise<Broker> {
    if (this.connection) return this.connection;
    const broker = (this.connection = await beginSession(this.dataFolder, (method, params) => {
      this.subscriber[method as keyof ClientProtocol]?.(params as never);
      return null;
    }));
    await tellOfRestoration(broker);
    return broker;
  }

  async openProject(folder: string = this.namedFolder ?? process.cwd()): Promise<Project> {
    return (await this.broker()).call('projects.open', { path: folder });
  }

  /** For a command that covers all projects unless `-C` names one. */
  async openNamedProject(): Promise<Project | undefined> {
    return this.namedFolder === undefined ? undefined : this.openProject();
  }

  /** Tells a person what is being waited for. A script is told nothing. */
  hint(text: string): void {
    if (this.interactive) printToStderr(dim(text));
  }

  /** Prints the command's result, in the form that was asked for. */
  report(value: unknown, describe: () => string): void {
    if (this.json) printJson(value);
    else print(describe());
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
  }
}

/** Makes a commander action of a handler, which gets the command's arguments and then its options. */
export function action<Args extends unknown[]>(
  handler: (invocation: Invocation, ...args: Args) => Promise<ExitCode | void>,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    const invocation = new Invocation(this);
    try {
      process.exitCode = (await handler(invocation, ...args)) ?? 0;
    } finally {
      invocation.close();
    }
  };
}
