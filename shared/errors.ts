export const errorCodes = [
  'PROJECT_NOT_FOUND',
  'PROJECT_NOT_TRUSTED',
  'PATH_OUTSIDE_WORKSPACE',
  'SYMLINK_ESCAPE_DETECTED',
  'SENSITIVE_FILE_ACCESS_DENIED',
  'TASK_NOT_FOUND',
  'INVALID_TASK_STATE',
  'PLAN_NOT_APPROVED',
  'APPROVAL_REQUIRED',
  'TOOL_NOT_ALLOWED',
  'COMMAND_NOT_ALLOWED',
  'COMMAND_TIMEOUT',
  'PROCESS_START_FAILED',
  'PROCESS_EXITED',
  'MODEL_UNAVAILABLE',
  'MODEL_RESPONSE_INVALID',
  'MODEL_CONTEXT_OVERFLOW',
  'MCP_SERVER_UNAVAILABLE',
  'MCP_TOOL_DENIED',
  'MCP_TOOL_FAILED',
  'INDEX_NOT_READY',
  'PATCH_CONFLICT',
  'PATCH_VALIDATION_FAILED',
  'GIT_OPERATION_FAILED',
  'SNAPSHOT_FAILED',
  'ROLLBACK_FAILED',
  'QUOTA_EXCEEDED',
  'RATE_LIMITED',
  'INVALID_INPUT',
  'DATABASE_ERROR',
  'IO_ERROR',
  'CANCELLED',
  'KEYCHAIN_UNAVAILABLE',
  'UPGRADE_REQUIRED',
  'INTERNAL_ERROR',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** The one error shape: between processes, in the database, in `--json` and in the window. */
export interface ErrorData {
  code: ErrorCode;
  /** The cause, in one sentence. */
  message: string;
  /** The next step, or an empty string. */
  detail: string;
  /** Whether the same action can succeed once the cause is gone. */
  recoverable: boolean;
  context: Record<string, unknown>;
}

type ErrorOptions = Partial<Pick<ErrorData, 'detail' | 'recoverable' | 'context'>> & { cause?: unknown };

export class ForgeError extends Error implements ErrorData {
  readonly detail: string;
  readonly recoverable: boolean;
  readonly context: Record<string, unknown>;

  constructor(
    readonly code: ErrorCode,
    message: string,
    { detail = '', recoverable = false, context = {}, cause }: ErrorOptions = {},
  ) {
    super(message, { cause });
    this.name = 'ForgeError';
    this.detail = detail;
    this.recoverable = recoverable;
    this.context = context;
  }

  static from({ code, message, ...options }: ErrorData): ForgeError {
    return new ForgeError(code, message, options);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

const pathFaults: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'a file stands where a folder is expected',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Node's own wording begins with a code and the name of a system call, which say nothing to a user. */
function describePathFault(error: Error): string | undefined {
  const { code = '', path, dest } = error as { code?: string; path?: string; dest?: string };
  const cause = pathFaults[code];
  return path && cause && `${dest ? `${path} → ${dest}` : path} cannot be used: ${cause}.`;
}

/** Turns anything thrown into the error shape, without a stack trace. */
export function toErrorData(error: unknown): ErrorData {
  if (error instanceof ForgeError) {
    const { code, message, detail, recoverable, context } = error;
    return { code, message, detail, recoverable, context };
  }
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof Error && 'syscall' in error) {
    const detail = 'Check the path, its permissions and the free disk space, then try again.';
    return { code: 'IO_ERROR', message: describePathFault(error) || message, detail, recoverable: true, context: {} };
  }
  const detail = 'This is a fault in ForgePilot. "forgepilot doctor" shows where the log is.';
  return { code: 'INTERNAL_ERROR', message, detail, recoverable: true, context: {} };
}
