import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { Delivery } from '@shared/domain/notify';
import { ForgeError } from '@shared/errors';
import { hasServersAccount } from '../tenants/reach';
import { addFinished, oldestPending, presentDelivery, trimHistory } from './deliveries';
import { Environments } from './environments';
import type { OutboxReader } from './outbox';
import { channelNamed, type NotifySetup, readSetup, sends, SETUP_ROW } from './saved';
import { type NotifyServices, type Outcome, Sender } from './send';
import type { DeliveryRow } from './tables';

/** After each failed attempt but the last. Together they outlast a receiver's deployment. */
const RETRY_DELAYS_MS = [1000, 5000, 30_000, 2 * 60_000, 10 * 60_000];
/** By then a status is no news any more. */
const MAX_AGE_MS = 24 * 60 * 60_000;
/** For a locked keychain, which tells nobody when it is opened. */
const HELD_RETRY_MS = 60_000;
/** A request that a stop cuts short is sent again by the next broker, and so may arrive twice. */
const STOP_GRACE_MS = 2000;

/** One channel's backlog, of which only the oldest is ever under way. */
interface Lane {
  tenant: string;
  channel: string;
  work?: Promise<void>;
  isWoken: boolean;
  timer?: NodeJS.Timeout;
}

export function afterAttempt(row: Pick<DeliveryRow, 'attempts'>, outcome: Outcome, now: number): Partial<DeliveryRow> {
  if (outcome.result === 'held') return { error: outcome.error };
  const done = { attempts: row.attempts + 1, nextAttemptAt: null };
  if (outcome.result === 'delivered') return { ...done, state: 'delivered', error: null };
  const { error, waitMs = 0 } = outcome;
  const delayMs = outcome.result === 'retry' ? RETRY_DELAYS_MS[row.attempts] : undefined;
  if (delayMs === undefined) return { ...done, state: 'failed', error };
  return { ...done, error, nextAttemptAt: new Date(now + Math.max(delayMs, waitMs)).toISOString() };
}

/** Empties the outbox. No task ever waits for it. */
export class Notifier implements OutboxReader {
  readonly environments: Environments;
  private readonly sender: Sender;
  private readonly lanes = new Map<string, Lane>();
  private readonly stopped = new AbortController();
  private isClosing = false;
  /** From then on, each backlog has its lane. */
  private hasFoundBacklogs = false;

  constructor(
    private readonly services: NotifyServices,
    private readonly callerOf: (task: { tenant: string; id: string }) => Caller | undefined,
  ) {
    this.environments = new Environments(services.redactor, services.dataFolder);
    this.sender = new Sender(services, this.environments, this.stopped.signal);
  }

  /** A new client may bring what a backlog lacks: after a restart, any environment at all. */
  meet(caller: Caller, closed: Promise<unknown>, as: 'client' | 'server' = 'client'): void {
    // Each request with the server's own token is a session, and brings nothing new.
    if (!hasServersAccount(caller) || (as === 'client' && this.environments.isServing(caller))) return;
    if (as === 'server') this.environments.addServer(caller, closed);
    else this.environments.addClient(caller, closed);
    if (this.hasFoundBacklogs) for (const { tenant, channel } of this.lanes.values()) this.wake(tenant, channel);
    else this.wakeAll().catch((error: unknown) => this.logFailure(error));
  }

  isOffline(tenant: string, id: string): boolean {
    return this.callerOf({ tenant, id })?.offline ?? this.environments.hasOfflineClient(tenant);
  }

  wake(tenant: string, channel: string): void {
    if (this.isClosing) return;
    const key = `${tenant}/${channel}`;
    const lane = this.lanes.get(key) ?? { tenant, channel, isWoken: true };
    this.lanes.set(key, lane);
    clearTimeout(lane.timer);
    lane.isWoken = true;
    lane.work ??= this.drain(lane).then((waitMs) => {
      lane.work = undefined;
      if (lane.isWoken) this.wake(tenant, channel);
      else if (waitMs === null || this.isClosing) this.lanes.delete(key);
      else lane.timer = setTimeout(() => this.wake(tenant, channel), waitMs).unref();
    });
  }

  async test({ identity, offline }: Caller, name: string): Promise<Delivery> {
    const { store } = this.services;
    const channel = channelNamed(await store.transact(identity.tenant, readSetup), name);
    if (!sends(channel))
      throw new ForgeError('INVALID_INPUT', `The channel "${name}" receives, so it has nothing to send.`, {
        detail: 'Send it a signed request, and look at its deliveries.',
      });
    const caller = this.environments.senderFor(identity.tenant);
    if (!caller) throw new Error('A session has begun, and the owner has had no client.');
    const createdAt = new Date().toISOString();
    const parcel = { id: randomUUID(), event: 'test', task: null, offline, createdAt } as const;
    const { error = null } = await this.sender.send({ ...caller, identity }, channel, parcel);
    const row = await store.transact(identity.tenant, (tables) =>
      addFinished(tables, { ...parcel, channel: name, error }),
    );
    if (error) throw ForgeError.from(error);
    return presentDelivery(row);
  }

  async close(): Promise<void> {
    this.isClosing = true;
    const timer = setTimeout(() => this.stopped.abort(), STOP_GRACE_MS);
    for (const lane of [...this.lanes.values()]) {
      clearTimeout(lane.timer);
      await lane.work;
    }
    clearTimeout(timer);
    this.stopped.abort();
  }

  private async wakeAll(): Promise<void> {
    for (const [tenant, { channels }] of await this.services.store.settingByTenant<NotifySetup>(SETUP_ROW))
      for (const { name } of channels.filter(sends)) this.wake(tenant, name);
    this.hasFoundBacklogs = true;
  }

  private logFailure(error: unknown): void {
    this.services.log.failure({ module: 'broker', operation: 'notify' }, error);
  }

  /** Returns how long to wait, or null if there is nothing to wait for. */
  private async drain(lane: Lane): Promise<number | null> {
    try {
      for (;;) {
        lane.isWoken = false;
        const waitMs = this.isClosing ? null : await this.step(lane);
        if (waitMs !== 0) return waitMs;
      }
    } catch (error) {
      this.logFailure(error);
      return HELD_RETRY_MS;
    }
  }

  private async step({ tenant, channel: name }: Lane): Promise<number | null> {
    const { store } = this.services;
    const [row, { channels }] = await store.transact(
      tenant,
      async (tables) => [await oldestPending(tables, name), await readSetup(tables)] as const,
    );
    const channel = channels.filter(sends).find((saved) => saved.name === name);
    const caller = this.environments.senderFor(tenant);
    if (!row || !channel || !caller) return null;
    const record = (changes: Partial<DeliveryRow>): Promise<void> =>
      store.transact(tenant, async (tables) => {
        // By the id too, because the number of a row that was deleted meanwhile is given out again.
        await tables.deliveries.update({ number: row.number, id: row.id }, changes);
        if (changes.state) await trimHistory(tables, name);
      });

    const leftMs = Date.parse(row.createdAt) + MAX_AGE_MS - Date.now();
    if (leftMs <= 0) return record({ state: 'dropped', nextAttemptAt: null }).then(() => 0);
    const dueInMs = row.nextAttemptAt ? Date.parse(row.nextAttemptAt) - Date.now() : 0;
    if (dueInMs > 0) return Math.min(dueInMs, leftMs);

    const outcome = await this.sender.send(caller, channel, row);
    if (this.stopped.signal.aborted && outcome.result !== 'delivered') return null;
    await record(afterAttempt(row, outcome, Date.now()));
    return outcome.result === 'held' ? (outcome.waitMs ?? HELD_RETRY_MS) : 0;
  }
}
