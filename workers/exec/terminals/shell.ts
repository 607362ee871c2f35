import { readSync } from 'node:fs';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import { endLeftovers, endProcessTree, hasForegroundJob } from '@shared/node/process-tree';
import type { ShellRequest } from '@shared/workers/exec-terminals';
import type { IPty } from 'node-pty';
import { statOf } from '../files/entry';
import { findShell } from './find-shell';
import { TerminalOutput } from './output';

/** What node-pty has, and its types leave out. */
interface Pty extends IPty {
  fd: number;
  setEncoding(encoding: BufferEncoding): void;
  on(event: 'end', listener: () => void): void;
}

/** Larger than all that the kernel holds for a terminal. */
const scratch = Buffer.allocUnsafeSlow(128 * 1024);
const isLinux = process.platform === 'linux';
/** As shells report a death by signal. */
const SIGNAL_EXIT_BASE = 128;

/** One shell on a pseudo-terminal. */
export class Shell {
  /** The exit code, once all output is stored and no process of the shell is left. */
  readonly ended: Promise<number>;
  private hasExited = false;

  private constructor(
    private readonly pty: Pty,
    readonly name: string,
    readonly output: TerminalOutput,
  ) {
    // One character a byte, so that output in any encoding is stored as it is.
    pty.setEncoding('latin1');
    const take = (text: string): void =>
      output.add(Buffer.concat([Buffer.from(text, 'latin1'), ...(isLinux ? [this.readWaiting()] : [])]));
    pty.onData(take);
    if (isLinux) pty.on('end', () => take(''));
    this.ended = new Promise<number>((resolve) =>
      pty.onExit(({ exitCode, signal }) => resolve(signal ? SIGNAL_EXIT_BASE + signal : exitCode)),
    ).finally(async () => {
      this.hasExited = true;
      await endLeftovers(pty.pid);
      output.close();
    });
  }

  static async start({ folder, shell, cwd, env, columns, rows }: ShellRequest): Promise<Shell> {
    if (!(await statOf(cwd))?.isDirectory()) {
      throw new ForgeError('PROJECT_NOT_FOUND', `There is no folder ${cwd}.`, { detail: 'It was moved or deleted.' });
    }
    const { program, args } = await findShell(shell, env);
    const { spawn } = await import('node-pty');
    // With Windows' own ConPTY, ending a shell forks a Node process, which the desktop app's fuses forbid.
    const pty = spawn(program, args, {
      name: 'xterm-256color',
      cwd,
      env,
      cols: columns,
      rows,
      useConptyDll: true,
    }) as Pty;
    const started = new Shell(pty, path.basename(program).replace(/\.exe$/i, ''), new TerminalOutput(folder));
    // On Windows the process starts a moment later, and has no id to register or to end until its console writes.
    if (pty.pid === 0) await Promise.race([new Promise((resolve) => pty.onData(resolve)), started.ended]);
    return started;
  }

  get pid(): number {
    return this.pty.pid;
  }

  /** Null at the prompt, and on Windows, where it is not known. */
  get foregroundProgram(): string | null {
    if (this.hasExited || process.platform === 'win32') return null;
    const name = path.basename(this.pty.process).replace(/^-/, '');
    // A script has the name of the shell that it is written for.
    return name !== this.name || hasForegroundJob(this.pid) ? name : null;
  }

  write(bytes: Buffer): void {
    if (!this.hasExited) this.pty.write(bytes);
  }

  resize(columns: number, rows: number): void {
    try {
      if (!this.hasExited) this.pty.resize(columns, rows);
    } catch {
      // The terminal closes a moment before the exit is reported.
    }
  }

  async kill(): Promise<void> {
    if (!this.hasExited) {
      // First, while its children can still be traced to it. The hang-up then lets it save its history.
      const treeEnded = endProcessTree(this.pid);
      this.pty.kill();
      await treeEnded;
    }
    await this.ended;
  }

  /**
   * Node reads 4 KB in a turn and takes a hang-up for the end, and node-pty stops reading 200 ms after an exit. Either
   * would lose a shell's last words, so what the kernel holds is taken at once.
   */
  private readWaiting(): Buffer {
    let length = 0;
    try {
      for (let count = 1; count > 0 && length < scratch.length; length += count) {
        count = readSync(this.pty.fd, scratch, length, scratch.length - length, null);
      }
    } catch {
      // EAGAIN and EIO are how a pseudo-terminal says that nothing is left.
    }
    return scratch.subarray(0, length);
  }
}
