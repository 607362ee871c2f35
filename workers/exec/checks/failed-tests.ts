import type { Diagnostic } from '@shared/domain/checks';
import type { Command } from '@shared/domain/command-line';
import { invocationOf, isPlainWord } from './runners';
import type { TreeFiles } from './tree-files';

/** With more, the command would be long and save little. */
const MAX_SELECTED = 20;

const unique = (items: string[]): string[] => [...new Set(items)];
const isIdentifier = (name: string): boolean => /^\w+$/.test(name);

/** Any sign becomes a wildcard, so a name can select a little too much and can do nothing else. */
function namePattern(names: string[]): string {
  return unique(names.map((name) => name.replace(/…$/, '').replace(/[^\p{L}\p{N} _]/gu, '.'))).join('|');
}

/** Null unless every failure is a test that the runner can select. */
export async function narrowToTests(files: TreeFiles, check: Command, failures: Diagnostic[]): Promise<Command | null> {
  const invocation = await invocationOf(files, check);
  const tests = failures.flatMap(({ test }) => (test === undefined ? [] : [test.split(' > ')]));
  if (!invocation || tests.length === 0 || tests.length < failures.length || tests.length > MAX_SELECTED) return null;
  const { runner, namesFiles, words } = invocation;
  const ownNames = tests.map((parts) => parts.at(-1) ?? '');
  const testFiles = unique(failures.map(({ testFile = '' }) => testFile));
  const paths = !namesFiles && testFiles.every(isPlainWord) ? testFiles : [];
  const provided = (parts: string[], args: string[]): Command | null =>
    parts.every(isIdentifier) ? invocation.adding(args) : null;

  switch (runner) {
    case 'vitest':
    case 'jest':
      return invocation.adding([`--testNamePattern=${namePattern(ownNames)}`, ...paths]);
    case 'node':
    case 'bun':
      // Node takes no option after a file.
      if (runner === 'node' && namesFiles) return null;
      return invocation.adding([`--test-name-pattern=${namePattern(ownNames)}`, ...paths]);
    case 'pytest': {
      const functions = unique(ownNames.map((name) => name.split('[', 1).join('')));
      return words.includes('-k') ? null : provided(functions, ['-k', functions.join(' or '), ...paths]);
    }
    case 'go': {
      const outermost = unique(tests.map(([name = '']) => name));
      return provided(outermost, [`-run=^(${outermost.join('|')})$`]);
    }
    case 'cargo':
      return words.includes('--')
        ? null
        : provided(tests.flat(), ['--', '--exact', ...tests.map((parts) => parts.join('::'))]);
    case 'maven': {
      const selected = tests.map((parts) => parts.join('#')).join(',');
      return provided(tests.flat(), [`-Dtest=${selected}`, '-Dsurefire.failIfNoSpecifiedTests=false']);
    }
    case 'gradle':
      return words.at(-1) === 'test'
        ? provided(
            tests.flat(),
            tests.map((parts) => `--tests=${parts.join('.')}`),
          )
        : null;
    case undefined:
      return null;
  }
}
