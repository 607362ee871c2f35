import path from 'node:path';
import { defaultAccess } from '@shared/domain/access';
import { riskOfKind } from '@shared/domain/command-kinds';
import { type Command, formatCommand, parseCommandLine } from '@shared/domain/command-line';
import { pathPatterns, pathRules, patternMatcher } from '@shared/domain/path-rules';
import type { Permit } from '@shared/domain/permit';
import type { Grant, Plan } from '@shared/domain/plan';
import { builtInPolicy } from '@shared/domain/policy';
import type { RiskLevel } from '@shared/domain/vocabulary';
import picomatch from 'picomatch';
import { classifyCommand } from './commands/classify';
import { findForbidding } from './commands/matching';
import type { Permissions } from './facts';
import { isProtectedFile, mayEditProtectedFile } from './protected-files';

/** A glob is a regular expression that runs on the broker's thread, and each wildcard multiplies its worst case. */
const MAX_WILDCARDS = 4;
const MAX_PATTERN_LENGTH = 500;

function grantedFile(given: string): string[] {
  const pattern = path.posix.normalize(given.trim().split('\\').join('/')).replace(/\/$/, '/**');
  const isOutside = path.win32.isAbsolute(pattern) || pattern.split('/')[0] === '..';
  const isCostly = pattern.length > MAX_PATTERN_LENGTH || (pattern.match(/\*+|\{/g)?.length ?? 0) > MAX_WILDCARDS;
  return pattern === '.' || isOutside || isCostly ? [] : [pattern];
}

function plannedCommand(line: string): { line: string; risk: RiskLevel; layers: Command[] } {
  try {
    const command = parseCommandLine(line);
    const { kind, layers } = classifyCommand(command);
    const paths = command.args.filter(Boolean).map((arg) => path.posix.normalize(arg));
    return {
      line: formatCommand(command),
      risk: mayEditProtectedFile(kind, paths) ? 'high' : riskOfKind[kind],
      layers,
    };
  } catch {
    return { line, risk: 'critical', layers: [] };
  }
}

const unique = (items: string[]): string[] => [...new Set(items)];
const isOneFile = (pattern: string): boolean => !/[*?{]/.test(pattern);

export function plannedFiles({ steps, filesToChange = [], filesToCreate = [] }: Plan): string[] {
  // Models list the files that they mean to read under steps that only look.
  const writingSteps = steps.filter(({ kind }) => kind !== 'analyze' && kind !== 'review');
  return [...writingSteps.flatMap((step) => step.expectedFiles), ...filesToChange, ...filesToCreate].flatMap(
    grantedFile,
  );
}

export type Prohibitions = Pick<Grant, 'forbiddenFiles' | 'forbiddenCommands'>;

/** Sets apart whatever the gate would ask about or refuse anyway, so that the grant is shown as it is enforced. */
export function grantOf(
  plan: Plan,
  { forbiddenFiles = [], forbiddenCommands = [] }: Partial<Prohibitions> = {},
  { access, policy }: Pick<Permissions, 'access' | 'policy'> = { access: defaultAccess, policy: builtInPolicy },
): Grant {
  const isForbidden = patternMatcher(forbiddenFiles);
  const { isWritable, isSensitive } = pathRules(pathPatterns(access, policy));
  const deniedCommands = [...forbiddenCommands, ...policy.denyShell];
  const allowedFiles = (given: string[]): string[] =>
    unique(given.flatMap(grantedFile)).filter(
      (file) => !isForbidden(file) && !isSensitive(file) && (isWritable(file) || !isOneFile(file)),
    );
  const files = allowedFiles(plannedFiles(plan));
  const commands = plan.steps.flatMap((step) => step.expectedCommands).map(plannedCommand);
  const linesOf = (...risks: RiskLevel[]): string[] =>
    unique(
      commands
        .filter(({ risk, layers }) => risks.includes(findForbidding(deniedCommands, layers) ? 'critical' : risk))
        .map(({ line }) => line),
    );
  const permits = (action: Permit['action'], subjects: string[]): Permit[] =>
    subjects.map((subject) => ({ action, subject }));
  return {
    files: files.filter((file) => !isProtectedFile(file)),
    commands: linesOf('low', 'medium'),
    highRisk: [
      ...permits('delete', allowedFiles(plan.filesToDelete ?? []).filter(isOneFile)),
      ...permits('write', files.filter(isProtectedFile).filter(isOneFile)),
      ...permits('command', linesOf('high')),
    ],
    refused: linesOf('critical'),
    forbiddenFiles,
    forbiddenCommands,
  };
}

/** Only `*`, `?` and `{a,b}` are special. Brackets and parentheses are ordinary in paths such as `app/(shop)/[id]`. */
export function fileMatcher({ files }: Pick<Grant, 'files'>): (file: string) => boolean {
  const matchesGlob = picomatch(
    files.map((pattern) => pattern.replace(/[()[\]+|!@^$"]/g, '\\$&')),
    { dot: true },
  );
  return (file) => files.includes(file) || matchesGlob(file);
}
