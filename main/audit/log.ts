import type { AuditEntry } from '@shared/domain/audit';
import type { Identity } from '@shared/domain/caller';

export class AuditLog {
  /** Resolves once the record is stored. If it rejects, the action must not happen. */
  record(_identity: Identity, _entry: AuditEntry): Promise<void> {
    return Promise.resolve(); // SKELETON
  }
}
