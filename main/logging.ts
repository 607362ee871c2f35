import type { Writable } from 'node:stream';
import { type ErrorCode, toErrorData } from '@shared/errors';
import { logFolder } from '@shared/node/data-folder';
import { pino } from 'pino';
import { createStream } from 'rotating-file-stream';

/** A log entry has no free text, so no key, prompt or file content can find its way in. */
export interface LogEntry {
  module: 'broker' | 'api' | 'tasks' | 'tools' | 'supervisor';
  /** A name from our own source, such as a method, a tool or a status. */
  operation: string;
  task?: string | null;
  project?: string;
  errorCode?: ErrorCode;
  workerPid?: number;
  durationMs?: number;
}

export interface Log {
  info(entry: LogEntry): void;
  failure(entry: LogEntry, error: unknown): void;
  close(): Promise<void>;
}

/** Five old files of 5 MB hold weeks of ordinary use, and stay small enough to attach to a bug report. */
const ROTATION = { size: '5M', rotate: 5 } as const;

/** Where the fault is, without its message, which may quote what was being handled. */
function stackFrames(error: unknown): string[] {
  if (!(error instanceof Error) || !error.stack) return [];
  const frames = error.stack.slice(error.stack.indexOf(error.message) + error.message.length);
  return frames.split('\n').flatMap((line) => /^\s+at (.+)/.exec(line)?.[1] ?? []);
}

export function openLog(dataFolder: string): Log {
  const file: Writable = createStream('broker.log', { ...ROTATION, path: logFolder(dataFolder), mode: 0o600 });
  // A full disk must not take the broker down through its log.
  file.on('error', () => {});
  const logger = pino(
    {
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    file,
  );
  return {
    info: (entry) => logger.info(entry),
    failure(entry, error) {
      const errorCode = toErrorData(error).code;
      if (errorCode === 'INTERNAL_ERROR') logger.error({ ...entry, errorCode, stack: stackFrames(error) });
      else logger.warn({ ...entry, errorCode });
    },
    close: () => new Promise((resolve) => (file.destroyed ? resolve() : file.end(resolve))),
  };
}
