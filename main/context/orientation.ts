import { posix } from 'node:path';
import type { Diagnostic } from '@shared/domain/checks';
import { asData, type Part } from '@shared/domain/conversation';
import type { RankedFile } from '@shared/domain/search';
import type { Orientation, SourcePick, Uses } from '@shared/workers/indexer-context';
import { firstResults } from '../checks/first-run';
import { diagnosticsOf } from '../checks/readings';
import { requestWithIssue } from '../modes/contributions';
import { orient } from '../search/context';
import { taskScope } from '../search/scope';
import type { TaskRow } from '../store/rows';
import { type TaskRun, unlessStopped } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { bullets, titled } from './parts';

/** Later failures mostly follow from the first ones. */
const MAX_FAILURES = 5;
const MAX_FAILURE_LENGTH = 300;

const nothingFound: Orientation = { files: [], map: '', picks: [], entryPoints: [], uses: [] };

/** What a fix starts from. Its request, such as "Make the tests pass", may say nothing of where to look. */
function firstFailures({ store, ref }: TaskRun, row: TaskRow): Promise<Diagnostic[]> {
  return store.transact(ref.tenant, async (tables) => {
    const failures: Diagnostic[] = [];
    for (const { passed, runId } of await firstResults(tables, row))
      if (!passed) failures.push(...(await diagnosticsOf(tables, row.id, Number(runId))));
    return failures.filter(({ severity }) => severity === 'error').slice(0, MAX_FAILURES);
  });
}

function describeFailure({ path, line, testFile, test, message }: Diagnostic): string {
  const place = path && line ? `${path}:${line}` : path;
  // Only the first line, and a whole one, because no mask would know a part of a secret.
  const said = message.split('\n', 1).find(({ length }) => length <= MAX_FAILURE_LENGTH);
  return [place, testFile !== path && testFile, test, said].filter(Boolean).join(' ');
}

/** Only a head start, so a task goes on without it. */
export async function findOrientation(run: TaskRun, { row }: TaskRecord): Promise<Orientation> {
  try {
    const searcher = { services: run, caller: run.caller, projectId: row.projectId };
    const scope = await taskScope(run, run.caller, row, 'task');
    // Reasons quote single words of the request, in which no mask would know a secret again.
    const request = await requestWithIssue(run, row);
    const failures = await firstFailures(run, row);
    const text = run.ledger.redactor.redact([request, ...failures.map(describeFailure)].join('\n'));
    const found = await unlessStopped(run, orient(searcher, scope, text));
    const picks = found.picks.map((pick): SourcePick => {
      const isOfFailure =
        failures.length > 0 && pick.source === 'reference' && !request.includes(posix.basename(pick.path));
      return isOfFailure ? { ...pick, source: 'checks', reason: 'A failing check names it' } : pick;
    });
    return { ...found, picks };
  } catch {
    // An opening is written once, so a pause must not leave it short.
    run.signal.throwIfAborted();
    return nothingFound;
  }
}

function listAsData(lines: string[]): string | false {
  return lines.length > 0 && asData(bullets(lines));
}

function describeRanked({ path, ranges, reason }: RankedFile): string {
  const lines = ranges.map(({ line, endLine }) => `${line}-${endLine}`).join(', ');
  return `${path}${lines && ` (lines ${lines})`}: ${reason}`;
}

function describeUses({ name, lines }: Uses): Part[] {
  const text = asData(lines.map(({ path, line, text }) => `${path}:${line}:${text}`).join('\n'));
  const files = [...new Set(lines.map(({ path }) => path))];
  return titled('caller', `Uses of ${name}`, text, 'The request names it, and the project defines it', { files });
}

export function orientingParts({ files, map, entryPoints, uses }: Orientation): Part[] {
  const mapTitle = 'Map of the project: folders, how many files lie below each, and its largest source files';
  return [
    ...titled('brief', mapTitle, map && asData(map), 'The folders nearest to the request', { id: 'map' }),
    ...titled('entryPoint', 'Likely entry points', listAsData(entryPoints), 'By their names and places'),
    ...titled(
      'hit',
      'Files that may matter, best first',
      listAsData(files.map(describeRanked)),
      'Ranked for the request',
      {
        id: 'ranked-files',
      },
    ),
    ...uses.flatMap(describeUses),
  ];
}
