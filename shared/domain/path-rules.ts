import ignore from 'ignore';
import type { ProjectAccess } from './access';
import type { Policy } from './policy';
import { isSensitivePath } from './sensitive-files';

/** Patterns in gitignore syntax, without regard to letter case. Plain data, so that workers can be sent it. */
export interface PathPatterns {
  readable: string[];
  writable: string[];
  forbidden: string[];
  sensitive: string[];
}

export function pathPatterns(
  access: ProjectAccess,
  { denyPaths, sensitivePaths = [] }: Pick<Policy, 'denyPaths' | 'sensitivePaths'>,
): PathPatterns {
  return {
    readable: access.readablePaths,
    writable: access.writablePaths,
    // The last match decides, so a project's "!" cannot take back what the policy denies.
    forbidden: [...access.forbiddenPaths, ...denyPaths],
    sensitive: [...access.sensitivePaths, ...sensitivePaths],
  };
}

type PathTest = (path: string) => boolean;

/** Takes paths relative to the project, of files and folders alike. */
export function patternMatcher(patterns: string[]): PathTest {
  const rules = ignore({ allowRelativePaths: true }).add(patterns);
  return (path) => patterns.length > 0 && path !== '.' && (rules.ignores(path) || rules.ignores(`${path}/`));
}

export function pathRules(patterns: PathPatterns): Record<'isReadable' | 'isWritable' | 'isSensitive', PathTest> {
  const allowing = (list: string[]): PathTest => (list.length > 0 ? patternMatcher(list) : () => true);
  const [isListedReadable, isListedWritable] = [allowing(patterns.readable), allowing(patterns.writable)];
  const [isForbidden, isListedSensitive] = [patternMatcher(patterns.forbidden), patternMatcher(patterns.sensitive)];
  const isReadable: PathTest = (path) => isListedReadable(path) && !isForbidden(path);
  return {
    isReadable,
    isWritable: (path) => isReadable(path) && isListedWritable(path),
    isSensitive: (path) => isSensitivePath(path) || isListedSensitive(path),
  };
}
