import type { AuditLog } from './audit/log';
import type { Redactor } from './gate/redact';
import type { Log } from './logging';
import type { Policies } from './policy/policies';
import type { EmbeddingJobs } from './search/embedding-jobs';
import type { Store } from './store/store';
import type { Supervisor } from './supervisor/supervisor';
import type { TenantRegistry } from './tenants/registry';
import type { Terminals } from './terminals/terminals';

/** What every part of the broker stands on. */
export interface Services {
  dataFolder: string;
  store: Store;
  supervisor: Supervisor;
  log: Log;
  audit: AuditLog;
  policies: Policies;
  tenants: TenantRegistry;
  redactor: Redactor;
  embeddings: EmbeddingJobs;
  terminals: Terminals;
}
