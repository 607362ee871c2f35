import type { TaskCommit } from '@shared/domain/commit';
import { shortCommit } from '@shared/domain/ways-out';
import { t } from '../../locales';

/** Where the commit is. */
export function describeCommit(commit: TaskCommit): string {
  const { picked, state } = commit;
  const { branch, ...made } = picked ?? commit;
  const values = { branch: branch ?? t('commit.detachedHead'), id: shortCommit(made) };
  return t(`commit.states.${state === 'picking' ? 'committed' : state}`, values);
}
