import path from 'node:path';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import type { Grant, Plan } from '@shared/domain/plan';
import picomatch from 'picomatch';
import { classifyCommand } from './command-risk';

/** A glob is a regular expression that runs on the broker's thread, and each wildcard multiplies its worst case. */
const MAX_WILDCARDS = 4;
const MAX_PATTERN_LENGTH = 500;

function grantedFile(given: string): string[] {
  const pattern = path.posix.normalize(given.trim().split('\\').join('/')).replace(/\/$/, '/**');
  const isOutside = path.win32.isAbsolute(pattern) || pattern.split('/')[0] === '..';
  const isCostly = pattern.length > MAX_PATTERN_LENGTH || (pattern.match(/\*+|\{/g)?.length ?? 0) > MAX_WILDCARDS;
  return pattern === '.' || isOutside || isCostly ? [] : [pattern];
}

function grantedCommand(line: string): string[] {
  try {
    const command = parseCommandLine(line);
    return classifyCommand(command) === 'ordinary' ? [formatCommand(command)] : [];
  } catch {
    return [];
  }
}

/** Leaves out whatever the gate would ask about or refuse anyway, so that the grant is shown as it is enforced. */
export function grantOf(plan: Plan): Grant {
  // Models list the files that they mean to read under steps that only look.
  const writingSteps = plan.steps.filter(({ kind }) => kind !== 'analyze' && kind !== 'review');
  const files = [
    ...writingSteps.flatMap((step) => step.expectedFiles),
    ...(plan.filesToChange ?? []),
    ...(plan.filesToCreate ?? []),
  ];
  return {
    files: [...new Set(files.flatMap(grantedFile))],
    commands: [...new Set(plan.steps.flatMap((step) => step.expectedCommands).flatMap(grantedCommand))],
  };
}

/** Only `*`, `?` and `{a,b}` are special. Brackets and parentheses are ordinary in paths such as `app/(shop)/[id]`. */
export function fileMatcher({ files }: Grant): (file: string) => boolean {
  const matchesGlob = picomatch(
    files.map((pattern) => pattern.replace(/[()[\]+|!@^$"]/g, '\\$&')),
    { dot: true },
  );
  return (file) => files.includes(file) || matchesGlob(file);
}
