// Apart from the schemas, so that thin clients can use them without typebox.

/** The first three are ForgePilot's, the next two a person's. `failed` follows an action that did not go through. */
export const auditDecisions = ['allow', 'ask', 'deny', 'approved', 'rejected', 'failed'] as const;
export type AuditDecision = (typeof auditDecisions)[number];

export const auditKinds = ['calls', 'people', 'requests'] as const;
export type AuditKind = (typeof auditKinds)[number];

export function kindOfAction(action: string): AuditKind {
  if (action.startsWith('request.')) return 'requests';
  return /^(tool|check)\./.test(action) ? 'calls' : 'people';
}
