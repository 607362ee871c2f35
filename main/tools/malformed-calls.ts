import type { ErrorData } from '@shared/errors';

/** Stands for every malformed call in the count of repeats: a model that cannot get one right varies its mistakes. */
export const MALFORMED_CALL = 'malformed';

/** Arguments that are not JSON or break the schema, and a plan or a review that was sent back. */
export function isMalformed(tool: string, error: ErrorData | null): boolean {
  return error?.code === 'INVALID_INPUT' && (error.context.malformed === true || tool.startsWith('submit_'));
}
