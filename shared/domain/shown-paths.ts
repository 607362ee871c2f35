import { type PathPatterns, pathRules } from './path-rules';

export const noPatterns: PathPatterns = { readable: [], writable: [], forbidden: [], sensitive: [] };

/** Whether a file may appear, by name or by content, in a listing, a search or a diff that a model gets. */
export function shownPaths(patterns: PathPatterns = noPatterns): (path: string) => boolean {
  const { isReadable, isSensitive } = pathRules(patterns);
  return (path) => isReadable(path) && !isSensitive(path);
}
