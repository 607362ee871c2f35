import type { ProjectSettingName, ProjectSettings } from '@shared/domain/project-setting-table';
import { type ApprovalMode, approvalModes } from '@shared/domain/vocabulary';

type Test<Value> = (from: Value, to: Value, usualApproval: ApprovalMode) => boolean;

const hasException = (patterns: string[]): boolean => patterns.some((pattern) => pattern.startsWith('!'));
const adds: Test<string[]> = (from, to) => to.some((entry) => !from.includes(entry));
const closesLess: Test<string[]> = (from, to) => from.some((entry) => !to.includes(entry)) || hasException(to);
/** An empty list allows all. */
const allowsMore: Test<string[]> = (from, to, usual) =>
  from.length > 0 && (to.length === 0 || adds(from, to, usual) || hasException(from));

/** For a value that changes. Patterns cannot be compared by what they match, so whatever is in doubt widens. */
const tests: { [Name in ProjectSettingName]: Test<ProjectSettings[Name]> } = {
  name: () => false,
  description: () => false,
  model: () => true,
  approval(from, to, usual) {
    const laxity = (mode: typeof to): number => approvalModes.indexOf(mode === 'default' ? usual : mode);
    return laxity(to) > laxity(from);
  },
  isolation: (_from, to) => to === 'in-place',
  sandbox: (from, to) =>
    to === 'container' || (from !== 'full-access' && !(from === 'workspace-write' && to === 'read-only')),
  containerImage: () => true,
  setupCommand: (_from, to) => to !== '',
  checks: () => true,
  ignoredPaths: closesLess,
  readablePaths: allowsMore,
  writablePaths: allowsMore,
  forbiddenPaths: closesLess,
  sensitivePaths: closesLess,
  network: (_from, to) => to === 'ask',
  allowedDomains: adds,
  deniedDomains: closesLess,
  prompt: () => true,
  mcpServersOff: closesLess,
};

/** Whether the change may let tasks do, reach or send more than before, or tells them what to run. */
export function widens<Name extends ProjectSettingName>(
  name: Name,
  from: ProjectSettings[Name],
  to: ProjectSettings[Name],
  usualApproval: ApprovalMode,
): boolean {
  return tests[name](from, to, usualApproval);
}
