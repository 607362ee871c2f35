import { type Endpoint, expose, releaseProxy, wrap } from 'comlink';
import { type ErrorData, ForgeError, toErrorData } from '../errors';
import type { Channel } from './channel';

/** Named methods that take one JSON value and return one. Bytes travel as base64, never as buffers or Maps. */
export type Protocol<P> = { [Name in keyof P]: (params: never) => unknown };
export type Params<P extends Protocol<P>, Name extends keyof P> = Parameters<P[Name]>[0];
export type Result<P extends Protocol<P>, Name extends keyof P> = Awaited<ReturnType<P[Name]>>;
export type Handlers<P extends Protocol<P>> = {
  [Name in keyof P]: (params: Params<P, Name>) => Result<P, Name> | Promise<Result<P, Name>>;
};

export interface Remote<P extends Protocol<P>> {
  /** Rejects with the peer's own `ForgeError`, or with `PROCESS_EXITED` when the peer is gone. */
  call<Name extends keyof P & string>(method: Name, params: Params<P, Name>): Promise<Result<P, Name>>;
}

export interface Peer<P extends Protocol<P>> extends Remote<P> {
  /** A call whose outcome does not matter. */
  notify<Name extends keyof P & string>(method: Name, params: Params<P, Name>): void;
  readonly closed: Promise<void>;
  close(): void;
}

export type Dispatch = (method: string, params: unknown) => unknown;
type Outcome = { value: unknown } | { error: ErrorData };

export function dispatchTo<P extends Protocol<P>>(handlers: Handlers<P>): Dispatch {
  return (method, params) => {
    if (!Object.hasOwn(handlers, method)) throw new ForgeError('INVALID_INPUT', `There is no method "${method}".`);
    return (handlers[method as keyof P] as (params: unknown) => unknown)(params);
  };
}

function isPlainValue(wireValue: unknown): boolean {
  return (wireValue as { type?: unknown } | null)?.type === 'RAW';
}

/** Comlink would follow any property path that a peer names, `constructor` included. Only one call is let through. */
function isDispatchCall(message: unknown): boolean {
  const { id, type, path, argumentList } = (message ?? {}) as Record<string, unknown>;
  const atRoot = Array.isArray(path) && path.length === 0;
  // The id is sent back, and one that cannot be written as JSON would end this process.
  return (
    type === 'APPLY' &&
    typeof id !== 'object' &&
    atRoot &&
    Array.isArray(argumentList) &&
    argumentList.every(isPlainValue)
  );
}

/** Not a `MessageEvent`, for which Node loads its whole HTTP client, a fifth of a worker's start. */
function messageEvent(data: unknown): Event {
  return Object.assign(new Event('message'), { data, origin: '' });
}

/**
 * Joins this process to another over comlink, in both directions. Unlike bare comlink, it keeps error codes and
 * rejects pending calls when the peer dies. `peerName` begins that rejection's message, such as "The broker".
 */
export function connect<P extends Protocol<P>>(channel: Channel, peerName: string, dispatch: Dispatch): Peer<P> {
  const calls = new EventTarget();
  const replies = new EventTarget();
  const endpointOver = (inbox: EventTarget): Endpoint => ({
    postMessage: (message: unknown) => channel.send(message),
    addEventListener: inbox.addEventListener.bind(inbox),
    removeEventListener: inbox.removeEventListener.bind(inbox),
  });

  expose(async (method: unknown, params: unknown): Promise<Outcome> => {
    try {
      return { value: await dispatch(String(method), params) };
    } catch (error) {
      return { error: toErrorData(error) };
    }
  }, endpointOver(calls));
  const remoteDispatch = wrap<(method: string, params: unknown) => Outcome>({
    ...endpointOver(replies),
    // Releasing the proxy sends a message too, by when the channel is closed.
    postMessage: (message: unknown) => void (isOpen && channel.send(message)),
  });

  const pending = new Set<(error: Error) => void>();
  const gone = (): ForgeError => new ForgeError('PROCESS_EXITED', `${peerName} stopped.`, { recoverable: true });
  let isOpen = true;
  let markClosed: () => void;
  const closed = new Promise<void>((resolve) => (markClosed = resolve));

  function close(): void {
    if (!isOpen) return;
    isOpen = false;
    channel.close();
    // Comlink holds the endpoint until the proxy is collected, and the endpoint's closure holds the proxy.
    remoteDispatch[releaseProxy]();
    for (const reject of pending) reject(gone());
    pending.clear();
    markClosed();
  }

  channel.listen((data) => {
    if (!isOpen) return;
    if (isDispatchCall(data)) calls.dispatchEvent(messageEvent(data));
    else if (isPlainValue(data)) replies.dispatchEvent(messageEvent(data));
  }, close);

  function call<Name extends keyof P & string>(method: Name, params: Params<P, Name>): Promise<Result<P, Name>> {
    if (!isOpen) return Promise.reject(gone());
    return new Promise((resolve, reject) => {
      pending.add(reject);
      const settle = (outcome: Outcome): void =>
        'error' in outcome ? reject(ForgeError.from(outcome.error)) : resolve(outcome.value as Result<P, Name>);
      remoteDispatch(method, params)
        .then(settle)
        .catch(reject)
        .finally(() => pending.delete(reject));
    });
  }

  return { call, notify: (method, params) => void call(method, params).catch(() => {}), closed, close };
}
