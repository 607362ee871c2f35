import { asData, type Part } from '@shared/domain/conversation';
import type { RankedFile } from '@shared/domain/search';
import type { Orientation, Uses } from '@shared/workers/indexer-context';
import { requestWithIssue } from '../modes/contributions';
import { orient } from '../search/context';
import { taskScope } from '../search/scope';
import { type TaskRun, unlessStopped } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { bullets, titled } from './parts';

const nothingFound: Orientation = { files: [], map: '', picks: [], entryPoints: [], uses: [] };

/** Only a head start, so a task goes on without it. */
export async function findOrientation(run: TaskRun, { row }: TaskRecord): Promise<Orientation> {
  try {
    const searcher = { services: run, caller: run.caller, projectId: row.projectId };
    const scope = await taskScope(run, run.caller, row, 'task');
    // Reasons quote single words of the request, in which no mask would know a secret again.
    const request = run.ledger.redactor.redact(await requestWithIssue(run, row));
    return await unlessStopped(run, orient(searcher, scope, request));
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
