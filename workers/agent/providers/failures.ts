// What went wrong with a request, as observed. `diagnose` decides what it means.
import { isTooDeep, TOO_DEEP } from '@shared/domain/json-depth';

function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

const quoted = (body: unknown): string => (isTooDeep(body) ? TOO_DEEP : JSON.stringify(body));

/** An error inside a stream has no status, and its type stands for one. */
const statusOfType: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  rate_limit_error: 429,
};

/** The server said no: with an HTTP status, or with an error inside a stream that had begun well. */
export class Refusal extends Error {
  readonly status: number | undefined;
  /** The error's codes and its `type`. */
  readonly labels: string[];
  /** The field of the request that it blames. */
  readonly param: string;
  /** The window, where the server names it in a field. */
  readonly window: number | undefined;

  /** `body` is a string, `{error: string}`, `{error: {message}}`, `{message}` or `{detail}`, or a list of one. */
  constructor(
    body: unknown,
    readonly response?: Pick<Response, 'status' | 'headers'>,
  ) {
    const [outer] = [body].flat() as ({ error?: unknown } | null | undefined)[];
    const error = outer?.error ?? outer ?? '';
    const { message, detail, code, type, param, details, n_ctx } = error as Record<string, unknown>;
    super(typeof error === 'string' ? error : textOf(message) || textOf(detail) || quoted(error));
    this.status = response?.status ?? (/^[45]\d\d$/.test(textOf(code)) ? Number(code) : statusOfType[textOf(type)]);
    this.labels = [textOf(code), textOf(type), textOf((details as { error_code?: unknown } | null)?.error_code)];
    this.param = textOf(param);
    this.window = typeof n_ctx === 'number' ? n_ctx : undefined;
  }
}

/** The stream ended, or stopped making sense, before the reply was finished. */
export class CutStream extends Error {}

/** A reply that is past a limit. The message says which. */
export class ExcessiveReply extends Error {}

/** A success status, with something other than this API's answer: usually a web page. */
export class WrongService extends Error {}

/** No answer came, or the connection broke. `cause` is undici's error. */
export class ConnectionFailure extends Error {}
