import { clipEnd } from '@shared/domain/clip';
import { MASK } from '@shared/domain/sensitive-files';
import { readSensitiveEntries } from '@shared/node/sensitive-entries';
import type { WorkspacePath } from '@shared/node/workspace-path';

/** About 5,000 tokens. */
const MAX_NAMES = 500;
const MAX_NAME_LENGTH = 200;

/** Made of the names alone, and not by taking values out, so that whatever is not understood stays hidden. */
export async function outlineSensitiveFile({ absolute, relative }: WorkspacePath): Promise<string> {
  const entries = (await readSensitiveEntries(absolute)).filter(({ isComment }) => !isComment);
  const lines = entries
    .flatMap(({ name, value }) => (name === null ? [] : `${clipEnd(name, MAX_NAME_LENGTH)}=${value && MASK}`))
    .slice(0, MAX_NAMES);
  const rest = entries.length > lines.length ? [`[${entries.length - lines.length} more values are not listed.]`] : [];
  return [`[${relative} may hold secrets, so these are only the names in it.]`, ...lines, ...rest].join('\n');
}
