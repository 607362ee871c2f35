import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { describeInability } from '@shared/domain/policy';
import { type Ability, modeEdits } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { Services } from '../services';

type Method = keyof BrokerProtocol;
/** `anyone` needs no policy, so that work can be looked at and stopped while the policy is broken. */
type Need = Ability | 'anyone';

const needs: { [Name in Method]?: Need | ((params: Params<BrokerProtocol, Name>) => Need) } = {
  'session.describe': 'anyone',
  'system.serve': 'anyone',
  'events.list': 'anyone',
  'events.subscribe': 'anyone',
  'artifacts.read': 'anyone',
  'projects.list': 'anyone',
  'projects.get': 'anyone',
  'settings.get': 'anyone',
  'policy.get': 'anyone',
  'models.overview': 'anyone',
  'recovery.notice': 'anyone',
  'recovery.overview': 'anyone',
  'recovery.dismiss': 'anyone',
  'worktrees.list': 'anyone',
  'tasks.list': 'anyone',
  'tasks.get': 'anyone',
  'tasks.refresh': 'anyone',
  'tasks.diff': 'anyone',
  'tasks.fileSides': 'anyone',
  'tasks.checkpoints': 'anyone',
  'tasks.conflict': 'anyone',
  'tasks.previewRollback': 'anyone',
  'tasks.pause': 'anyone',
  'tasks.cancel': 'anyone',
  'sandbox.jobs': 'anyone',
  'sandbox.stopJob': 'anyone',
  'landing.get': 'anyone',
  'landing.list': 'anyone',
  'landing.cancel': 'anyone',
  'projects.open': 'read',
  'projects.browse': 'read',
  'models.findOllama': 'read',
  'tasks.reject': 'read',
  'tasks.answer': 'read',
  'tasks.send': 'read',
  'tasks.resume': 'read',
  'projects.openDemo': 'edit',
  'worktrees.clean': 'edit',
  'tasks.apply': 'edit',
  'tasks.rollback': 'edit',
  'tasks.reapply': 'edit',
  'tasks.choose': 'edit',
  'tasks.restore': 'edit',
  'tasks.update': 'edit',
  'tasks.rewind': 'edit',
  'landing.start': 'edit',
  'landing.apply': 'edit',
  'tasks.recheck': 'check',
  'sandbox.status': 'anyone',
  'audit.offline': 'anyone',
  'audit.receipt': 'anyone',
  'audit.verify': 'anyone',
  'audit.list': 'anyone',
  'trust.report': 'read',
  'index.status': 'read',
  'index.omitted': 'read',
  'index.settings': 'read',
  'search.text': 'read',
  'search.more': 'read',
  'search.cancel': 'read',
  'search.files': 'read',
  'search.symbols': 'read',
  'search.context': 'read',
  'search.outline': 'read',
  'search.preview': 'read',
  'search.findProject': 'read',
  'index.update': ({ rebuild }) => (rebuild ? 'edit' : 'read'),
  'index.pause': 'edit',
  'semantic.status': 'read',
  'semantic.update': 'read',
  'semantic.search': 'read',
  'plans.edit': 'read',
  'branches.exportPatch': 'read',
  'branches.previewCommit': 'read',
  'branches.commit': 'edit',
  'branches.keep': 'edit',
  'branches.cherryPick': 'edit',
  'tasks.create': ({ mode = 'execute' }) => (modeEdits(mode) ? 'edit' : 'read'),
  'tasks.approve': ({ scope }) => (scope === 'project' ? 'configure' : 'edit'),
  'models.test': ({ draft }) => (draft ? 'configure' : 'read'),
  'settings.update': ({ changes }) =>
    Object.keys(changes).every((name) => name === 'theme' || name === 'language') ? 'edit' : 'configure',
};

/** A method that is not listed needs `configure`, so a new one is closed until it is thought about. */
export async function requireAbility(
  { policies }: Services,
  caller: Caller,
  method: Method,
  params: unknown,
): Promise<void> {
  const listed = needs[method] ?? 'configure';
  const need = typeof listed === 'function' ? listed(params as never) : listed;
  const { role } = caller.identity;
  if (need === 'anyone' || (await policies.resolve(caller)).roles[role].allow.includes(need)) return;
  throw new ForgeError('TOOL_NOT_ALLOWED', describeInability(role, need), {
    detail: 'Ask someone with another role. "forgepilot whoami" shows what yours allows.',
  });
}
