import Type from 'typebox';
import { AuditFilter, AuditRecord, ChainReport, Receipt } from '../domain/audit';
import { nullable } from '../domain/schema';
import { anyoneLooks, method } from './define';
import { taskId } from './tasks';

export const auditApi = {
  /** Newest first. Pass `next` as `cursor` for the following page. */
  'audit.list': method(
    {
      ...AuditFilter.properties,
      limit: Type.Optional(Type.Integer({ minimum: 1 })),
      cursor: Type.Optional(Type.String({ pattern: '^\\d{4}-\\d\\d:\\d{1,15}$' })),
    },
    Type.Object({ records: Type.Array(AuditRecord), next: nullable(Type.String()) }),
    anyoneLooks,
  ),
  'audit.verify': method({}, ChainReport, anyoneLooks),
  'audit.receipt': method({ taskId }, Receipt, anyoneLooks),
  /** Whether this caller is in offline mode, and whether that is by the variable, which no setting can undo. */
  'audit.offline': method({}, Type.Object({ offline: Type.Boolean(), forced: Type.Boolean() }), anyoneLooks),
};
