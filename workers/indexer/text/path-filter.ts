import type { TextQuery } from '@shared/domain/search';
import { ForgeError } from '@shared/errors';
import type { IndexerScope } from '@shared/workers/indexer';
import picomatch from 'picomatch';
import { runRipgrep } from '../ripgrep';

/** A glob becomes a regex that backtracks, and each wildcard multiplies the time that a name can take. */
const MAX_WILDCARDS = 6;

type PathTest = (path: string) => boolean;

/** Reads a glob as ignore files do. ripgrep's own `--glob` is not used, because it brings ignored files back. */
function globMatcher(glob: string): PathTest {
  if ((glob.match(/\*+/g)?.length ?? 0) > MAX_WILDCARDS) {
    throw new ForgeError('INVALID_INPUT', `A glob can have at most ${MAX_WILDCARDS} wildcards.`, {
      detail: 'Use a simpler one.',
    });
  }
  const pattern = glob.replace(/^\.?\/|^\.$|\/$/g, '').replace(/[()|+]/g, '\\$&');
  if (!pattern) return () => true;
  const anchored = /\/./.test(glob) ? pattern : `**/${pattern}`;
  const isMatch = picomatch([anchored, `${anchored}/**`], { dot: true, noextglob: true });
  return (path) => isMatch(path);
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

export async function pathFilter(scope: IndexerScope, { globs = [], types = [] }: TextQuery): Promise<PathTest> {
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(globMatcher);
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => globMatcher(glob.replace(/^!+/, '')));
  const isOfType = types.length > 0 ? await typeMatcher(scope, types) : () => true;
  return (path) =>
    isOfType(path) &&
    (wanted.length === 0 || wanted.some((test) => test(path))) &&
    !unwanted.some((test) => test(path));
}
