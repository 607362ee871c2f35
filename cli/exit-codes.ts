import { ForgeError } from '@shared/errors';

export const exitCodes = { done: 0, error: 1, usage: 2, waiting: 3 } as const;
export type ExitCode = (typeof exitCodes)[keyof typeof exitCodes];

/** The command was typed wrongly, and nothing was done. */
export class UsageError extends ForgeError {
  constructor(message: string, detail: string) {
    super('INVALID_INPUT', message, { detail });
  }
}
