import type { SemanticStatus } from '@shared/api/semantic';
import { formatBytes } from '@shared/domain/disk-use';
import type { ModelProfile } from '@shared/domain/model';
import type { SimilarChunk } from '@shared/workers/indexer-scope';
import { count, cyan, dim, green, indent, lines, oneLine, red, table, yellow } from '../terminal/text';
import { describeError } from './error';
import { describeSteps } from './next-steps';

const headlines: Record<Exclude<SemanticStatus['state'], 'off'>, string> = {
  reading: `${cyan('●')} Looking through the files`,
  embedding: `${cyan('●')} Embedding`,
  ready: `${green('✓')} Ready`,
  paused: `${yellow('!')} Paused with the index`,
  failed: `${red('✗')} Stopped`,
};

export function describeConsent(projectPath: string, { model, baseUrl }: ModelProfile): string {
  return lines(
    yellow(oneLine(`The code in ${projectPath} will be sent to ${baseUrl}, for ${model} to embed.`)),
    'So will later edits, in the background, and each request that files are ranked for.',
    'Sensitive and forbidden files are never sent, and known secrets are masked.',
  );
}

export function describeProgress({ state, embedded, chunks }: SemanticStatus): string {
  if (state === 'off') return '';
  return `${headlines[state]}${chunks > 0 ? `: ${embedded} of ${count(chunks, 'chunk')} embedded` : ''}.`;
}

export function describeSemantic(status: SemanticStatus): string {
  const { state, profile, baseUrl, diskBytes, filesLeftOut, maxChunks, error, rankingError } = status;
  if (state === 'off') {
    return lines(
      'Semantic search is off.',
      describeSteps([
        ['semantic add MODEL', 'save an embedding model as a profile'],
        ['semantic on PROFILE', "send this project's code to its server"],
      ]),
    );
  }
  return lines(
    describeProgress(status),
    dim(oneLine(`Profile ${profile}${baseUrl ? `, at ${baseUrl}` : ''}; ${formatBytes(diskBytes, 'en')} on disk.`)),
    filesLeftOut > 0 &&
      yellow(
        `The limit of ${maxChunks} chunks leaves out ${count(filesLeftOut, 'file')}. Exclude folders from the index to make room.`,
      ),
    error && describeError(error),
    rankingError && lines(yellow('The last request was ranked without it:'), indent(describeError(rankingError))),
    state !== 'ready' && describeSteps([['semantic update', error ? 'try again' : 'wait until it is complete']]),
  );
}

export function describeChunks(chunks: SimilarChunk[]): string {
  const rows = chunks.map(({ path, line, endLine, similarity }) => [
    dim(similarity.toFixed(2)),
    `${oneLine(path)}:${line}-${endLine}`,
  ]);
  return table(rows);
}
