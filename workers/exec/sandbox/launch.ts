import type { Command } from '@shared/domain/command-line';

/** A process to start. */
export interface Launch extends Command {
  cwd: string;
  env: Record<string, string>;
}

/** A process that starts a command in confinement. */
export interface Wrapped extends Launch {
  /** Processes that serve it from outside. */
  helpers: number[];
  /** The hosts that the proxy has turned away, and whether the user's list of denied domains did. */
  refusedHosts(): { host: string; isListed: boolean }[];
  /** For when the process has ended. */
  release(): Promise<void>;
}
