import { readSync } from 'node:fs';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import { endProcessTree } from '@shared/node/process-tree';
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

const READ_BYTES = 4096;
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
    pty.onData((text) => output.add(Buffer.from(text, 'latin1')));
    if (process.platform === 'linux') pty.on('end', () => this.readRest());
    this.ended = new Promise<number>((resolve) =>
      pty.onExit(({ exitCode, signal }) => resolve(signal ? SIGNAL_EXIT_BASE + signal : exitCode)),
    ).finally(async () => {
      this.hasExited = true;
      await endProcessTree(pty.pid);
      output.close();
    });
  }

  static async start({ folder, shell, cwd, env, columns, rows }: ShellRequest): Promise<Shell> {
    if (!(await statOf(cwd))?.isDirectory()) {
      throw new ForgeError('PROJECT_NOT_FOUND', `There is no folder ${cwd}.`, { detail: 'It was moved or deleted.' });
    }
    const { program, args } = await findShell(shell, env);
    const { spawn } = await import('node-pty');
    const pty = spawn(program, args, { name: 'xterm-256color', cwd, env, cols: columns, rows }) as Pty;
    return new Shell(pty, path.basename(program, '.exe'), new TerminalOutput(folder));
  }

  get pid(): number {
    return this.pty.pid;
  }

  /** Null at the prompt, and on Windows, where it is not known. */
  get foregroundProgram(): string | null {
    if (this.hasExited || process.platform === 'win32') return null;
    const name = path.basename(this.pty.process).replace(/^-/, '');
    return name === this.name ? null : name;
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

  /** Node takes a hang-up for the end of the stream, while the kernel still holds a shell's last words. */
  private readRest(): void {
    try {
      for (;;) {
        const buffer = Buffer.allocUnsafe(READ_BYTES);
        const length = readSync(this.pty.fd, buffer);
        if (length === 0) return;
        this.output.add(buffer.subarray(0, length));
      }
    } catch {
      // EIO is how a pseudo-terminal says that nothing is left.
    }
  }
}
