import path from 'node:path';
import type { Writable } from 'node:stream';
import { type ErrorCode, toErrorData } from '@shared/errors';
import { logFolder } from '@shared/node/data-folder';
import { stackFrames } from '@shared/node/stack-frames';
import { destination, type DestinationStream, type Logger, pino } from 'pino';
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
  /** Of a crashed worker: a signal's name, or an exit code. */
  exit?: string | number;
  stack?: string[];
  durationMs?: number;
}

export interface Log {
  info(entry: LogEntry): void;
  failure(entry: LogEntry, error: unknown): void;
  /** Writes at once, because the process is about to end. */
  crash(error: unknown): void;
  close(): Promise<void>;
}

/** Five old files of 5 MB hold weeks of ordinary use, and stay small enough to attach to a bug report. */
const ROTATION = { size: '5M', rotate: 5 } as const;

function loggerTo(stream: DestinationStream): Logger {
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime, formatters }, stream);
}

export function openLog(dataFolder: string): Log {
  const [folder, name] = [logFolder(dataFolder), 'broker.log'];
  const file: Writable = createStream(name, { ...ROTATION, path: folder, mode: 0o600 });
  // A full disk must not take the broker down through its log.
  file.on('error', () => {});
  const logger = loggerTo(file);
  return {
    info: (entry) => logger.info(entry),
    failure(entry, error) {
      const errorCode = toErrorData(error).code;
      if (errorCode === 'INTERNAL_ERROR') logger.error({ ...entry, errorCode, stack: stackFrames(error) });
      else logger.warn({ ...entry, errorCode });
    },
    crash(error) {
      const entry = {
        module: 'broker',
        operation: 'crash',
        errorCode: toErrorData(error).code,
        stack: stackFrames(error),
      };
      loggerTo(destination({ dest: path.join(folder, name), sync: true, mkdir: true, mode: 0o600 })).error(entry);
    },
    close: () => new Promise((resolve) => (file.destroyed ? resolve() : file.end(resolve))),
  };
}
