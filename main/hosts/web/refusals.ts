import type { FastifyReply, FastifyRequest } from 'fastify';
import { type ErrorCode, ForgeError, hasCode, toErrorData } from '@shared/errors';
import { tooLarge } from './limits';

export const statusOfCode: Record<ErrorCode, number> = {
  INVALID_INPUT: 400,
  PROJECT_NOT_TRUSTED: 403,
  PATH_OUTSIDE_WORKSPACE: 403,
  SYMLINK_ESCAPE_DETECTED: 403,
  SENSITIVE_FILE_ACCESS_DENIED: 403,
  TOOL_NOT_ALLOWED: 403,
  COMMAND_NOT_ALLOWED: 403,
  MCP_TOOL_DENIED: 403,
  PROJECT_NOT_FOUND: 404,
  TASK_NOT_FOUND: 404,
  INVALID_TASK_STATE: 409,
  PLAN_NOT_APPROVED: 409,
  APPROVAL_REQUIRED: 409,
  PATCH_CONFLICT: 409,
  PATCH_VALIDATION_FAILED: 409,
  ROLLBACK_FAILED: 409,
  CANCELLED: 409,
  MODEL_CONTEXT_OVERFLOW: 422,
  QUOTA_EXCEEDED: 429,
  RATE_LIMITED: 429,
  GIT_OPERATION_FAILED: 500,
  SNAPSHOT_FAILED: 500,
  DATABASE_ERROR: 500,
  IO_ERROR: 500,
  INTERNAL_ERROR: 500,
  UPGRADE_REQUIRED: 500,
  MODEL_RESPONSE_INVALID: 502,
  MCP_TOOL_FAILED: 502,
  MODEL_UNAVAILABLE: 503,
  MCP_SERVER_UNAVAILABLE: 503,
  INDEX_NOT_READY: 503,
  KEYCHAIN_UNAVAILABLE: 503,
  PROCESS_START_FAILED: 503,
  PROCESS_EXITED: 503,
  COMMAND_TIMEOUT: 504,
};

export function refuse(reply: FastifyReply, status: number, message: string, detail: string): FastifyReply {
  return reply.code(status).send({ error: toErrorData(new ForgeError('INVALID_INPUT', message, { detail })) });
}

export function refuseToken(reply: FastifyReply): FastifyReply {
  const detail = 'Use the address that "forgepilot serve" printed, or send "Authorization: Bearer TOKEN".';
  return refuse(reply.header('www-authenticate', 'Bearer'), 401, 'The token is missing or wrong.', detail);
}

/** An action that is asked for without `-X POST` must not look as if it, or its task, did not exist. */
export function refuseAddress({ server, url }: FastifyRequest, reply: FastifyReply): FastifyReply {
  const verbs = (['GET', 'POST'] as const).filter((method) => {
    const route = url.startsWith('/api/') && server.findRoute({ method, url });
    // The route of the workbench's files matches every address.
    return route && !('*' in route.params);
  });
  if (verbs.length === 0) return refuse(reply, 404, 'There is nothing at this address.', '');
  return refuse(reply.header('allow', verbs.join(', ')), 405, `This address takes only ${verbs.join(' and ')}.`, '');
}

export function refuseLargeBody(reply: FastifyReply): FastifyReply {
  return reply.code(413).send({ error: toErrorData(tooLarge()) });
}

/** Answers with the one error shape, whether the broker threw or the HTTP library did. */
export function sendError(reply: FastifyReply, thrown: unknown): FastifyReply {
  if (hasCode(thrown, 'FST_ERR_CTP_BODY_TOO_LARGE')) return refuseLargeBody(reply);
  const error = toErrorData(thrown);
  const { statusCode = 500 } = thrown as { statusCode?: number };
  if (statusCode < 500) return refuse(reply, statusCode, error.message, '');

  const status = statusOfCode[error.code];
  const waitMs = Date.parse(String(error.context.resetsAt)) - Date.now();
  if (status === 429 && !Number.isNaN(waitMs)) reply.header('retry-after', Math.max(1, Math.ceil(waitMs / 1000)));
  return reply.code(status).type('application/json').send({ error });
}
