import type { TextQuery } from '@shared/domain/search';
import { ForgeError } from '@shared/errors';
import { withinTime } from '@shared/node/time-limit';
import type { IndexerScope } from '@shared/workers/indexer';
import picomatch from 'picomatch';
import type { FileEntry } from '../catalog/entry';
import { runRipgrep } from '../ripgrep';

/** A glob becomes a regex that can backtrack for hours. An ordinary one takes a twentieth of this on a huge project. */
const TIME_LIMIT_MS = 4000;

type PathTest = (path: string) => boolean;

/** Reads a glob as ignore files do. ripgrep's own `--glob` is not used, because it brings ignored files back. */
function globMatcher(glob: string): PathTest {
  const pattern = glob.replace(/^\.?\/|^\.$|\/$/g, '').replace(/\\.|[()|+]/g, (found) => found.padStart(2, '\\'));
  if (!pattern) return () => true;
  const anchored = /\/./.test(glob) ? pattern : `**/${pattern}`;
  try {
    const isMatch = picomatch([anchored, `${anchored}/**`], {
      dot: true,
      noextglob: true,
      posix: true,
      strictBrackets: true,
    });
    return (path) => isMatch(path);
  } catch {
    throw new ForgeError('INVALID_INPUT', `The glob "${glob}" has a bracket or a brace without its partner.`, {
      detail: 'Put a backslash before one that is part of the name.',
    });
  }
}

let globsByType: Map<string, string[]> | undefined;

async function typeMatcher(scope: IndexerScope, types: string[]): Promise<PathTest> {
  if (!globsByType) {
    const { output } = await runRipgrep(scope, ['--type-list']);
    globsByType = new Map(
      [...output.matchAll(/^(\S+): (.*)$/gm)].map(([, name = '', globs = '']) => [name, globs.split(', ')]),
    );
  }
  const isMatch = picomatch(
    types.flatMap((type) => {
      const globs = globsByType?.get(type.toLowerCase());
      if (globs) return globs;
      throw new ForgeError('INVALID_INPUT', `There is no file type "${type}".`, {
        detail: "Types have ripgrep's names, such as ts, py, rust, go, java, c, cpp and md. A glob can name any other.",
      });
    }),
    { dot: true },
  );
  return (path) => isMatch(path.slice(path.lastIndexOf('/') + 1));
}

function tooSlow(): ForgeError {
  return new ForgeError('INVALID_INPUT', 'A glob takes too long to match.', {
    detail: 'Use one with fewer wildcards and choices.',
  });
}

/** Gives the way to keep the files that the query's globs and types ask for. */
export async function pathFilter(
  scope: IndexerScope,
  { globs = [], types = [] }: TextQuery,
): Promise<(files: FileEntry[]) => FileEntry[]> {
  if (globs.length + types.length === 0) return (files) => files;
  const isOfType = types.length > 0 ? await typeMatcher(scope, types) : () => true;
  function filter(files: FileEntry[]): FileEntry[] {
    const wanted = globs.filter((glob) => !glob.startsWith('!')).map(globMatcher);
    const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => globMatcher(glob.replace(/^!+/, '')));
    return files.filter(
      ({ path }) =>
        isOfType(path) &&
        (wanted.length === 0 || wanted.some((test) => test(path))) &&
        !unwanted.some((test) => test(path)),
    );
  }
  return (files) => withinTime(TIME_LIMIT_MS, () => filter(files), tooSlow);
}
