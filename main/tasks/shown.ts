import { pathPatterns } from '@shared/domain/path-rules';
import type { ExecScope } from '@shared/workers/exec';
import { readSettings } from '../settings';
import { execScope, type CallerContext } from './context';
import type { TaskRecord } from './record';

/** The scope for work whose result a model will read. */
export async function shownScope(
  run: CallerContext,
  record: TaskRecord,
): Promise<Required<Pick<ExecScope, 'shown'>> & ExecScope> {
  const { maxReadKb } = await run.store.transact(run.ref.tenant, readSettings);
  const paths = pathPatterns(record.project.access, await run.policies.resolve(run.caller));
  return { ...execScope(run, record), shown: { paths, maxReadBytes: maxReadKb * 1024 } };
}
