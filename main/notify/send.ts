// One attempt at one delivery.
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '@shared/domain/caller';
import { clipEnd } from '@shared/domain/clip';
import type { Departure } from '@shared/domain/departure';
import { MASK } from '@shared/domain/sensitive-files';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import { type AddressRules, notListed } from '@shared/node/address-rules';
import { isLoopback } from '@shared/node/loopback';
import { recordDeparture } from '../audit/departures';
import { KeyedQueue } from '../keyed-queue';
import type { Services } from '../services';
import { unlessAborted } from '../unless-aborted';
import { findDestinationRefusal } from './destinations';
import type { Environments } from './environments';
import { type Dispatch, dispatchOf, type Parcel, type Reply } from './protocols';
import { type OutboundChannel, readSetup } from './saved';

export type NotifyServices = Pick<
  Services,
  'dataFolder' | 'store' | 'audit' | 'policies' | 'redactor' | 'log' | 'tenants'
>;

/** For a whole request. A receiver should answer first, and work afterwards. */
const TIME_LIMIT_MS = 10_000;
/** Telegram's answer repeats the message. */
const MAX_REPLY_BYTES = 64 * 1024;
const MAX_CAUSE_LENGTH = 200;
/** An ordinary gap between two messages is waited out. A ban is not. */
const MAX_PAUSE_MS = 5000;
/** A delivery expires after a day, so a longer ban says no more. */
const MAX_BAN_MS = 24 * 60 * 60_000;

/** `held` was not tried, for a cause that can pass, and so counts as no attempt. */
export type Outcome =
  | { result: 'delivered'; error?: undefined }
  | { result: 'failed' | 'retry' | 'held'; error: ErrorData; waitMs?: number };

export async function rulesFor({ policies }: NotifyServices, caller: Caller, listed: string[]): Promise<AddressRules> {
  return { denied: (await policies.resolve(caller)).denyDomains ?? [], listed };
}

/** Only a code is taken from the network's errors, whose text can quote the address. */
function networkFailure(error: unknown, url: URL): Outcome {
  const { cause = error } = Object(error) as { cause?: unknown };
  const known = [error, cause].find((candidate) => candidate instanceof ForgeError);
  if (known) {
    const refusal = known.context.privateAddress ? notListed(url) : known;
    return { result: known.code === 'TOOL_NOT_ALLOWED' ? 'failed' : 'held', error: toErrorData(refusal) };
  }
  const { code, name = 'Error' } = Object(cause) as { code?: unknown; name?: string };
  const message = `The request to ${url.host} failed (${typeof code === 'string' ? code : name}).`;
  const detail = 'Check the address and the connection, then try again.';
  return { result: 'retry', error: toErrorData(new ForgeError('IO_ERROR', message, { detail, recoverable: true })) };
}

export class Sender {
  /** By receiver, which several channels and a test may share. */
  private readonly turns = new KeyedQueue();
  private readonly freeAt = new Map<string, number>();

  constructor(
    private readonly services: NotifyServices,
    private readonly environments: Environments,
    private readonly stopped: AbortSignal,
  ) {}

  async send(caller: Caller, channel: OutboundChannel, parcel: Parcel & { offline: boolean }): Promise<Outcome> {
    const { services, environments, stopped } = this;
    const { tenant } = caller.identity;
    const address = new URL(channel.url);
    try {
      const rules = await rulesFor(services, caller, (await services.store.transact(tenant, readSetup)).allowlist);
      const refusal = findDestinationRefusal(channel.kind, address, rules);
      if (refusal) return { result: 'failed', error: toErrorData(refusal) };
      // One command in offline mode sends nothing, but does not discard what others have queued.
      if (caller.offline && !parcel.offline && !isLoopback(address.hostname))
        throw new ForgeError('TOOL_NOT_ALLOWED', `Offline mode allows no request to ${address.host}.`);

      const secret = await unlessAborted(stopped, environments.secret(tenant, channel.secret, channel.kind));
      const dispatch = dispatchOf(channel, secret, parcel);
      const chat = channel.kind === 'telegram' ? channel.chatId : '';
      const receiver = hash('sha256', JSON.stringify([dispatch.url.href, secret, chat]));
      const sender = { ...caller, offline: caller.offline || parcel.offline };
      const post = (): Promise<Reply> => this.post(sender, rules, dispatch, parcel.task?.id);
      return await this.turns.run(receiver, () => this.inTurn(receiver, dispatch, secret, post));
    } catch (error) {
      return { result: 'held', error: toErrorData(error) };
    }
  }

  private async inTurn(receiver: string, sent: Dispatch, secret: string, post: () => Promise<Reply>): Promise<Outcome> {
    const { host } = sent.url;
    const pauseMs = (this.freeAt.get(receiver) ?? 0) - Date.now();
    if (pauseMs > MAX_PAUSE_MS) {
      const message = `${host} has asked for a pause, of which ${Math.ceil(pauseMs / 1000)} seconds are left.`;
      const error = toErrorData(new ForgeError('IO_ERROR', message, { recoverable: true }));
      return { result: 'held', error, waitMs: pauseMs };
    }
    if (pauseMs > 0) await sleep(pauseMs, null, { signal: this.stopped });

    const reply = await post().catch((error: unknown) => networkFailure(error, sent.url));
    const rejection = 'result' in reply ? null : sent.judge(reply);
    const waitMs = Math.min(rejection?.waitMs ?? 0, MAX_BAN_MS);
    this.freeAt.set(receiver, Date.now() + Math.max(sent.gapMs, waitMs));
    if ('result' in reply) return reply;
    if (!rejection) return { result: 'delivered' };

    const masked = this.services.redactor.redact(rejection.cause.replaceAll(secret, MASK));
    const cause = clipEnd(masked, MAX_CAUSE_LENGTH);
    const recoverable = rejection.mayRetry;
    const error = new ForgeError('IO_ERROR', `${host} did not take the message (${cause}).`, { recoverable });
    return { result: recoverable ? 'retry' : 'failed', error: toErrorData(error), waitMs };
  }

  private async post(caller: Caller, rules: AddressRules, sent: Dispatch, runId?: string): Promise<Reply> {
    const { Outbound } = await import('@shared/node/outbound');
    // Only the origin goes on record, because Telegram's token is a part of the path.
    const announce = (departure: Departure): Promise<{ offline: boolean }> =>
      recordDeparture(
        this.services,
        { caller, runId, action: 'request.notification' },
        { ...departure, url: sent.url.origin, files: [], commandOutput: false },
      );
    const limits = { firstByteMs: TIME_LIMIT_MS, idleMs: TIME_LIMIT_MS, maxResponseBytes: MAX_REPLY_BYTES };
    const outbound = new Outbound({ proxy: caller.proxy, announce }, limits, rules);
    try {
      const response = await outbound.fetch(sent.url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'user-agent': 'ForgePilot', ...sent.headers },
        body: sent.body,
        signal: AbortSignal.any([this.stopped, AbortSignal.timeout(TIME_LIMIT_MS)]),
      });
      // A webhook's status stands, whatever becomes of its body.
      const body = await response.text().catch(() => '');
      return { status: response.status, retryAfter: response.headers.get('retry-after'), body };
    } finally {
      await outbound.close();
    }
  }
}
