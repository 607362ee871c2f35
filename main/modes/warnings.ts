import type { Change } from '@shared/domain/changes';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { ModeWarning } from '@shared/domain/modes';
import type { TaskRecord } from '../tasks/record';

/** Enough to see what is meant. The change itself lists them all. */
const MAX_NAMED_PATHS = 20;

const prose = /\.(md|mdx|markdown|rst|adoc|asciidoc|org|tex|pod|txt|png|jpe?g|gif|webp|svg|mmd|puml|drawio|\d)$/i;
const textThatRuns = /(^|\/)(requirements[^/]*|constraints[^/]*|cmakelists)\.txt$/i;
const proseName = /(^|\/)(readme|changelog|changes|history|license|licence|notice|authors|contributing|copying)$/i;
const siteSource = /^(docs?|documentation)\/.*\.(html|css|ya?ml|json)$|^mkdocs\.ya?ml$/i;
const testPath =
  /(^|\/)(__tests__|__snapshots__|tests?|specs?|e2e|testdata)\/|(^|[/._-])(tests?|spec)\.\w+$|(^|\/)test_[^/]*$|[a-z]Tests?\.\w+$/;

function isDocumentation(path: string): boolean {
  return (prose.test(path) && !textThatRuns.test(path)) || proseName.test(path) || siteSource.test(path);
}

function warning(kind: ModeWarning['kind'], changes: Change[]): ModeWarning[] {
  return changes.length > 0 ? [{ kind, paths: changes.slice(0, MAX_NAMED_PATHS).map(({ path }) => path) }] : [];
}

/** It goes by the paths of the accepted files, so it is a hint: a comment in a source file is documentation too. */
export function modeWarnings({ row, patch }: Pick<TaskRecord, 'row' | 'patch'>): ModeWarning[] {
  if (row.mode !== 'docs' && row.mode !== 'refactor') return [];
  const acceptanceOf = acceptanceUnder(row.excluded);
  const changes = patch?.changes.filter((change) => acceptanceOf(change) !== 'rejected') ?? [];
  if (row.mode === 'docs') {
    const isCode = ({ path, from = path }: Change): boolean => !isDocumentation(path) || !isDocumentation(from);
    return warning('docsChangeCode', changes.filter(isCode));
  }
  // A new test proves more, and one that only moves proves the same.
  const altersTest = ({ operation, path, from = path, hunks, testFlag }: Change): boolean =>
    testFlag !== undefined ||
    (testPath.test(from) && operation !== 'create' && (operation !== 'rename' || hunks.length > 0));
  const isUnchecked = changes.length > 0 && !row.options.checks.some(({ kind }) => kind === 'test');
  return [
    ...warning('refactorChangesTests', changes.filter(altersTest)),
    ...(isUnchecked ? [{ kind: 'refactorUnchecked' as const, paths: [] }] : []),
  ];
}
