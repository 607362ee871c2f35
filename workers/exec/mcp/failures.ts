import {
  InsufficientScopeError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { clipEnd } from '@shared/domain/clip';
import { ForgeError } from '@shared/errors';

const MAX_CAUSE_LENGTH = 500;

export function httpStatusOf(error: unknown): number | undefined {
  if (error instanceof UnauthorizedError) return 401;
  return error instanceof SdkHttpError ? error.status : undefined;
}

/** Null unless the server wants a sign-in. Then the scopes that a token lacks, or none where it lacks a token. */
export function wantedScopeOf(error: unknown): string | null {
  if (error instanceof InsufficientScopeError) return (error.requiredScope ?? '').slice(0, MAX_CAUSE_LENGTH);
  return httpStatusOf(error) === 401 ? '' : null;
}

export function signInWanted(name: string, scope: string): ForgeError {
  const cause = scope ? `it needs the scope ${scope}` : 'it answered 401';
  return new ForgeError('MCP_SERVER_UNAVAILABLE', `The MCP server "${name}" wants a sign-in: ${cause}.`, {
    detail: `Sign in under Extensions or with "forgepilot mcp login ${name}", or give it a token in a header.`,
    recoverable: true,
  });
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

function rootOf(error: unknown): unknown {
  const inner = error instanceof Error && (error.cause ?? (error as { data?: { cause?: unknown } }).data?.cause);
  return inner instanceof Error ? rootOf(inner) : error;
}

/** In a few words, to follow a colon. */
export function causeOf(error: unknown): string {
  const status = httpStatusOf(error);
  if (status === 401 || status === 403) return `it answered ${status}, so it wants a valid token`;
  if (status) return `it answered ${status}`;
  if (isTimeout(error)) return 'it did not answer in time';
  const { message, code } = Object(rootOf(error)) as { message?: string; code?: unknown };
  if (code === 'ENOENT') return 'its program or its folder was not found';
  if (code === 'ECONNREFUSED') return 'nothing listens at its address';
  return clipEnd((message || String(code ?? error)).replace(/\s+/g, ' ').replace(/\.$/, ''), MAX_CAUSE_LENGTH);
}
