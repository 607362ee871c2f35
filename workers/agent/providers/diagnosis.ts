import { clipEnd } from '@shared/domain/clip';
import { type ErrorCode, ForgeError, hasCode } from '@shared/errors';
import type { ModelServer } from '@shared/workers/agent';
import { withoutCredentials } from './credentials';
import { dialects } from './dialects';
import { ConnectionFailure, CutStream, ExcessiveReply, Refusal, WrongService } from './failures';

/** Enough for any server's explanation, and short of the prompt that some echo after it. */
const MAX_QUOTED_CHARACTERS = 300;

type Target = ModelServer & { model?: string };

/** What a failure means: whether trying again can help, and what to tell the user if it does not. */
export class Diagnosis extends Error {
  retryAfterMs?: number;
  /** The window in tokens, where an overflow names it. */
  window?: number;
  /** What the next attempt should do differently. */
  remedy?: 'beBrief' | 'callProperly' | 'fewerTools';

  constructor(
    /** `slip` is the model's own mistake, which another sample may avoid. */
    readonly kind: 'transient' | 'slip' | 'overflow' | 'final',
    readonly error: ForgeError,
  ) {
    super(error.message);
  }
}

function verdict(kind: Diagnosis['kind'], message: string, detail: string, code?: ErrorCode): Diagnosis {
  return new Diagnosis(kind, new ForgeError(code ?? 'MODEL_UNAVAILABLE', message, { detail, recoverable: true }));
}

export function serverName({ baseUrl }: Target): string {
  return `The model server at ${URL.parse(baseUrl)?.host}`;
}

/** Servers echo a wrong key, whole or in part, and it must reach neither the database nor the log. */
function quote(text: string, target: Target): string {
  const safe = withoutCredentials(text, target).replace(/\s+/g, ' ').trim();
  return safe ? `: ${clipEnd(safe.replace(/\.$/, ''), MAX_QUOTED_CHARACTERS)}` : '';
}

export function overflow({ model }: Target, window?: number): Diagnosis {
  const size = window ? `, which is ${window.toLocaleString('en')} tokens` : '';
  const detail =
    'Give the model a larger context, in its profile and on its server, or split the request into smaller tasks.';
  const message = `The conversation does not fit the context window of "${model}"${size}.`;
  return Object.assign(verdict('overflow', message, detail, 'MODEL_CONTEXT_OVERFLOW'), { window });
}

export function invalidReply({ model }: Target, cause: string, remedy?: Diagnosis['remedy']): Diagnosis {
  const detail = 'Try again. If it keeps happening, give the model a larger context or choose a stronger one.';
  const message = `"${model}" gave no usable reply: ${cause}.`;
  return Object.assign(verdict('slip', message, detail, 'MODEL_RESPONSE_INVALID'), { remedy });
}

export function declined({ model }: Target): Diagnosis {
  const message = `"${model}" declined to answer, or its server's content filter stopped it.`;
  return verdict('final', message, 'Reword the request, or choose another model.', 'MODEL_RESPONSE_INVALID');
}

export function lacksVision({ model }: Target): Diagnosis {
  const detail = 'Choose a model with vision, or turn vision off in the profile of this one.';
  return verdict('final', `The model "${model}" cannot see images.`, detail);
}

export function lacksTools({ model }: Target): Diagnosis {
  return verdict('final', `The model "${model}" cannot call tools.`, 'Choose a model that supports tool calling.');
}

function wrongAddress(target: Target, what: string): Diagnosis {
  const detail = dialects[target.provider].addressAdvice(/\/v1\/*$/.test(target.baseUrl));
  return verdict('final', `${serverName(target)} ${what}.`, detail);
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const [milliseconds, after] = [headers?.get('retry-after-ms') || NaN, headers?.get('retry-after') || NaN];
  const wait = [Number(milliseconds), Number(after) * 1000, Date.parse(String(after)) - Date.now()].find(isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.round(wait));
}

// Servers agree on no codes, so their wording is all that there is to go by.
const saysThrottled = /rate.?limit|throttl|too many (requests|tokens)/i;
const saysOverflow =
  /context_length_exceeded|exceed_context_size|request_too_large|maximum context length|(exceeds?|(longer|greater) than) the (available )?context|prompt (is )?too long|range of input length|exceed context limit/i;
const namesWindow =
  /(?:context length (?:is|of)(?: only)?|context size \(|should be \[1,|tokens >|\+ \d+ >) ?(\d{3,})/i;
const saysNoTools = /(does not|doesn't|no endpoints found that) support (tool|function)/i;
const saysUnknownModel =
  /model_not_found|\bmodel\b.*(not found|does not exist)|(unknown|invalid|not a valid) model|not_found_error +model:/i;
const saysNoVision =
  /image input is not supported|not support (image|vision|multimodal)|not a multimodal|support image input/i;
const saysBadGrammar = /failed to parse grammar|JSON schema conversion failed/i;
const labelsNoCredit = ['insufficient_quota', 'enforced_spend_limit_reached', 'billing_error'];
const saysBadCall = /(error parsing|failed to parse) tool call|XML syntax error|tool_use_failed/i;

function diagnoseRefusal(refusal: Refusal, target: Target): Diagnosis {
  const { status, labels, response } = refusal;
  const text = `${labels.join(' ')} ${refusal.message}`;
  const said = quote(refusal.message, target);
  const server = serverName(target);
  const transient = (message: string, detail: string): Diagnosis =>
    Object.assign(
      verdict(response?.headers.get('x-should-retry') === 'false' ? 'final' : 'transient', message, detail),
      { retryAfterMs: retryAfterMs(response?.headers) },
    );

  if (status === 401 || labels.includes('invalid_api_key')) {
    const message = `${server} ${target.apiKey ? 'refused the API key' : 'needs an API key'} (401).`;
    return verdict('final', message, "Set the right key in FORGEPILOT_API_KEY or in the model's profile.");
  }
  if (
    status === 402 ||
    labels.some((label) => labelsNoCredit.includes(label)) ||
    /credit balance is too low/i.test(text)
  ) {
    return verdict('final', `${server} reports no credit left${said}.`, 'Add credit, or choose another model.');
  }
  if (status === 429 || saysThrottled.test(text)) {
    return transient(`${server} is limiting requests${said}.`, 'Wait a while, then try again.');
  }
  if (status === 413 || saysOverflow.test(text)) {
    return overflow(target, refusal.window ?? (Number(namesWindow.exec(text)?.[1]) || undefined));
  }
  if (/--enable-auto-tool-choice|--tool-call-parser/.test(text)) {
    const detail = 'Start vLLM with --enable-auto-tool-choice and the --tool-call-parser that suits the model.';
    return verdict('final', `${server} has tool calling switched off.`, detail);
  }
  if (text.includes('--jinja')) {
    return verdict('final', `${server} has tool calling switched off.`, 'Start llama-server with --jinja.');
  }
  if (saysNoTools.test(text)) return lacksTools(target);
  if (saysBadCall.test(text)) return invalidReply(target, 'the server could not read its tool call', 'callProperly');
  if (saysNoVision.test(text)) return lacksVision(target);
  if (saysBadGrammar.test(text))
    return invalidReply(target, 'the server could not make a grammar of the tools', 'fewerTools');
  if (target.model && saysUnknownModel.test(text)) {
    const pull = target.provider === 'ollama' ? `Get it with "ollama pull ${target.model}", or choose` : 'Choose';
    return verdict('final', `${server} has no model "${target.model}".`, `${pull} one that the server offers.`);
  }
  if (status === 404 || status === 405 || /unexpected endpoint/i.test(text)) {
    return wrongAddress(target, 'has no such API');
  }
  if (status === undefined || status === 408 || status >= 500) {
    return transient(
      `${server} failed${status ? ` (${status})` : ''}${said}.`,
      "Check the server's log or status page.",
    );
  }
  if (status < 400) {
    const where = quote(response?.headers.get('location') ?? '', target);
    const detail = 'Redirects are not followed. If you trust the new address, make it the base URL.';
    return verdict('final', `${server} redirects elsewhere${where}.`, detail);
  }
  const detail =
    status === 403 ? 'Check that the key may use this model.' : "Check the model's name and its server's log.";
  return verdict('final', `${server} refused the request (${status})${said}.`, detail);
}

function rootCause(error: Error): Error & { code?: unknown } {
  return error.cause instanceof Error ? rootCause(error.cause) : error;
}

function diagnoseConnection(failure: ConnectionFailure, target: Target): Diagnosis {
  const cause = rootCause(failure);
  const code = typeof cause.code === 'string' ? cause.code : cause.name;
  const server = serverName(target);
  const { http, https } = target.proxy;
  const start = target.provider === 'ollama' ? 'Start Ollama with "ollama serve"' : 'Start the server';
  const detail = `${start}, or check the base URL${http || https ? ' and the proxy' : ''}.`;

  if (['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN'].includes(code)) {
    return verdict('transient', `${server} dropped the connection (${code}).`, detail);
  }
  if (['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT', 'TimeoutError'].includes(code)) {
    const advice =
      'Check that it is not stuck or overloaded, raise the timeout in the profile, or choose a smaller model.';
    return verdict('final', `${server} did not answer in time (${code}).`, advice);
  }
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new Diagnosis('final', invalidReply(target, 'its reply did not end').error);
  }
  if (/CERT|SIGNATURE/.test(code)) {
    const advice = 'For a private authority, name its certificate in NODE_EXTRA_CA_CERTS and restart ForgePilot.';
    return verdict('final', `${server} has a certificate that is not trusted (${code}).`, advice);
  }
  if (code.startsWith('ERR_SSL_')) {
    return verdict(
      'final',
      `${server} does not speak TLS (${code}).`,
      'Check whether its URL should begin with http://.',
    );
  }
  return verdict('final', `${server} cannot be reached${quote(cause.message || code, target)}.`, detail);
}

/** Rethrows what is no failure of a request, because that is a fault of ours. */
export function diagnose(thrown: unknown, target: Target): Diagnosis {
  if (thrown instanceof Diagnosis) return thrown;
  if (thrown instanceof Refusal) return diagnoseRefusal(thrown, target);
  if (thrown instanceof ConnectionFailure) return diagnoseConnection(thrown, target);
  if (thrown instanceof WrongService) return wrongAddress(target, "answered with something other than a model's API");
  if (thrown instanceof ExcessiveReply) return invalidReply(target, thrown.message, 'callProperly');
  if (thrown instanceof CutStream) {
    const detail = "Check the server's log, and any proxy on the way to it.";
    return verdict('transient', `${serverName(target)} ended its answer before it was complete.`, detail);
  }
  if (!(thrown instanceof ForgeError)) throw thrown;
  // None of these is a fault of the model's.
  if (hasCode(thrown, 'IO_ERROR', 'DATABASE_ERROR', 'CANCELLED', 'QUOTA_EXCEEDED'))
    return new Diagnosis('final', thrown);
  return verdict('final', thrown.message, thrown.detail);
}
