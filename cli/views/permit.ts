import { showInvisible } from '@shared/domain/approvals';
import type { Permit } from '@shared/domain/permit';
import { dim } from '../terminal/text';
import { t } from '../terminal/words';

const verbs: Record<Permit['action'], string> = {
  read: 'read',
  write: 'write anything to',
  delete: 'delete',
  command: 'run',
  check: 'run the checks of kind',
  lift: 'lift the restriction',
  scripts: 'run the changed scripts',
  mcp: 'call, with any arguments, the MCP tool',
  fetch: 'read any page of',
  search: 'send any query to',
};

export const RULE_REACH =
  'A rule holds in every task of the project, except in strict mode. A test or build command may also get further arguments.';

export function describePermit({ action, subject, cwd, for: runner }: Permit): string {
  const lifted = runner ? ` ${dim(t`for`)} ${showInvisible(runner)}` : '';
  return `${dim(t(verbs[action]))} ${showInvisible(subject)}${lifted}${cwd ? ` ${dim(t`in the folder`)} ${showInvisible(cwd)}` : ''}`;
}

export function numberedPermits(permits: Permit[]): string {
  return permits.map((permit, index) => `${index + 1}. ${describePermit(permit)}`).join('\n');
}
