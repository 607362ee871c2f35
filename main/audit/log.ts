import type { AuditEntry } from '@shared/domain/audit';
import type { Identity } from '@shared/domain/caller';
import { clipMiddle } from '@shared/domain/clip';
import { ForgeError, hasCode } from '@shared/errors';
import { KeyedQueue } from '../keyed-queue';
import { Chain, type Snapshot } from './chain';
import { LogFiles } from './files';

/** Room for the files of a large plan, while a record still fits in a page. */
export const MAX_TEXT_LENGTH = 16_000;

interface Surroundings {
  redact(text: string): string;
  /** Called before the failure is thrown, so that tasks are interrupted and do not fail. */
  onOutOfRoom(): void;
}

function isOutOfRoom(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG');
}

/** A full disk has one code, whichever of the database and the log meets it first. */
function unwritable(cause: Error): ForgeError {
  const [code, detail] = isOutOfRoom(cause)
    ? (['DATABASE_ERROR', 'Make room on the disk of the data folder, then try again.'] as const)
    : (['IO_ERROR', 'Check the permissions of "audit" and "audit-heads" in the data folder, then try again.'] as const);
  const message = `The audit log cannot be written, and nothing is done without a record: ${cause.message}.`;
  return new ForgeError(code, message, { detail, recoverable: true, cause });
}

/** One hash-chained log for each tenant. */
export class AuditLog {
  private readonly queue = new KeyedQueue();
  private readonly chains = new Map<string, Chain>();

  constructor(
    private readonly dataFolder: string,
    private readonly surroundings: Surroundings,
  ) {}

  /** Resolves once the record is on the disk. If it rejects, the action must not happen. */
  record(identity: Identity, entry: AuditEntry): Promise<void> {
    return this.append(identity, entry).catch((cause: Error) => {
      if (isOutOfRoom(cause)) this.surroundings.onOutOfRoom();
      throw unwritable(cause);
    });
  }

  /** For what goes ahead with or without a record. Returns whether there is one. */
  tryRecord(identity: Identity, entry: AuditEntry): Promise<boolean> {
    return this.append(identity, entry).then(
      () => true,
      () => false,
    );
  }

  /** The log between two records. It can be read at leisure, while more are written. */
  snapshot(tenant: string): Promise<Snapshot> {
    return this.withChain(tenant, (chain) => chain.snapshot());
  }

  /** For deleting everything. The next record begins a new chain. */
  erase(tenant: string): Promise<void> {
    return this.queue.run(tenant, () => {
      this.chains.delete(tenant);
      return new LogFiles(this.dataFolder, tenant).erase();
    });
  }

  drained(): Promise<void> {
    return this.queue.drained();
  }

  private append(identity: Identity, entry: AuditEntry): Promise<void> {
    // Masked before the clip, which could cut a secret in two.
    const clean = (text: string): string => clipMiddle(this.surroundings.redact(text), MAX_TEXT_LENGTH).toWellFormed();
    return this.withChain(identity.tenant, (chain) =>
      chain.append(identity, { ...entry, resource: clean(entry.resource), reason: clean(entry.reason) }),
    );
  }

  private withChain<Value>(tenant: string, work: (chain: Chain) => Promise<Value>): Promise<Value> {
    return this.queue.run(tenant, async () => {
      const chain = this.chains.get(tenant) ?? (await Chain.open(new LogFiles(this.dataFolder, tenant)));
      // A failure may leave half a record, which only opening the files again finds.
      this.chains.delete(tenant);
      const value = await work(chain);
      this.chains.set(tenant, chain);
      return value;
    });
  }
}
