import type { GitCommit, GitLog } from '@shared/domain/git';
import { type Action, useAction } from '../../ui/action';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import type { Desk } from './desk';
import { gitChanges } from './live';

/** The newest commits, and older ones as they are asked for. */
export function useHistory(
  { projectId, status, historyOf }: Desk,
  query: () => string,
): { log: Resource<GitLog>; more: Action; loadMore(): Promise<boolean> } {
  const [connection, more] = [useConnection(), useAction()];
  const request = (): { projectId: string; from?: string; query?: string } => ({
    projectId,
    from: historyOf.value || undefined,
    query: query() || undefined,
  });
  const standing = (): string => [status.value?.commit, status.value?.branch, status.value?.ahead].join();
  const log = useFetched((broker) => broker.call('git.log', request()), historyOf, query, standing, gitChanges);
  const loadMore = (): Promise<boolean> =>
    more.run(async () => {
      const known = log.value;
      if (!known?.next || log.loading) return;
      const page = await connection.broker.call('git.log', { ...request(), cursor: known.next });
      if (log.value === known) log.value = { commits: known.commits.concat(page.commits), next: page.next };
    });
  return { log, more, loadMore };
}

export const refTones = { branch: 'accent', remote: 'neutral', tag: 'warning' } as const satisfies Record<
  GitCommit['refs'][number]['kind'],
  string
>;
