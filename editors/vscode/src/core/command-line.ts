import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { type ErrorData, ForgeError } from '@shared/errors';
import type { Program } from './program';

export type Progress = TaskEvent & { gist: string };

export interface Call {
  command: string;
  /** Each is one word, such as `--path=a.js`, so that a value cannot pass for an option. */
  options?: string[];
  operands?: string[];
}

export interface CommandLineOptions {
  program: Program;
  folder: string;
  offline: boolean;
  env: NodeJS.ProcessEnv;
  log(line: string): void;
  /** Ends the commands under way. Their tasks go on in the broker. */
  closed?: AbortSignal;
}

export class UnreadableAnswer extends Error {}

function parseObject(json: string): object | null {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}

/** `forgepilot`, for one project. */
export class CommandLine {
  constructor(private readonly options: CommandLineOptions) {}

  /** A task that waits or has failed is a value like any other. Only a refusal throws. */
  async json<Value>(call: Call, onProgress?: (event: Progress) => void): Promise<Value> {
    const output = await this.text({ ...call, options: ['--json', ...(call.options ?? [])] }, onProgress);
    const value: { id?: string; error?: ErrorData | null } | null = parseObject(output);
    if (!value) throw new UnreadableAnswer(this.options.program.join(' '));
    if (value.error && !value.id) throw ForgeError.from(value.error);
    return value as Value;
  }

  async text({ command, options = [], operands = [] }: Call, onProgress?: (event: Progress) => void): Promise<string> {
    const { program, folder, offline, env, log, closed } = this.options;
    const [file, ...leading] = program;
    log(['forgepilot', command, ...options, ...operands.map((operand) => JSON.stringify(operand))].join(' '));
    const child = spawn(file, [...leading, command, '-C', folder, ...options, '--', ...operands], {
      // A version manager picks `node` by the files of the current folder, so that is never the workspace.
      cwd: path.parse(file).root,
      env: { ...env, FORGEPILOT_PROGRESS: '1', ...(offline && { FORGEPILOT_OFFLINE: '1' }) },
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
      signal: closed,
    });
    createInterface(child.stderr).on('line', (line) => {
      const value = parseObject(line);
      if (!value || !('gist' in value)) return log(`  ${line}`);
      const event = value as Progress;
      log(`  ${event.taskId.slice(0, 8)}  ${event.type}  ${event.gist}`.trimEnd());
      onProgress?.(event);
    });
    const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return output;
  }

  /** Follows a task until it ends or waits. `cancelled` ends the task itself, which killing the command would not. */
  async drive(call: Call, cancelled: AbortSignal, onProgress?: (event: Progress) => void): Promise<Task> {
    let taskId: string | undefined;
    let cancellation: Promise<Task | undefined> | undefined;
    // A new task's id comes with its first event, which may be later than the wish to cancel it.
    const cancelIfWanted = (): void => {
      if (!cancelled.aborted || !taskId) return;
      cancellation ??= this.json<Task>({ command: 'cancel', operands: [taskId] }).catch((error: Error) => {
        // It may have ended by itself in the meantime.
        this.options.log(`  ${error.message}`);
        return undefined;
      });
    };
    cancelled.addEventListener('abort', cancelIfWanted);
    const task = await this.json<Task>(call, (event) => {
      taskId = event.taskId;
      cancelIfWanted();
      onProgress?.(event);
    }).finally(() => cancelled.removeEventListener('abort', cancelIfWanted));
    return (await cancellation) ?? task;
  }
}
