import path from 'node:path';
import { isDomainRule, type ProjectAccess } from '@shared/domain/access';
import { riskOfKind } from '@shared/domain/command-kinds';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import { isSamePermit, type Permit, withPermits } from '@shared/domain/permit';
import type { Project } from '@shared/domain/project';
import { checkKinds } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { parseWebUrl } from '@shared/node/address-rules';
import { classifyCommand } from '../gate/commands/classify';
import type { Tables } from '../store/store';
import { changeProject, getProject } from './projects';

function invalid(given: string, cause: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `"${given}" ${cause}.`, { detail });
}

export function checkedDomain(given: string): string {
  const domain = given.trim().toLowerCase();
  if (isDomainRule(domain)) return domain;
  throw invalid(
    given,
    'is not a domain',
    'Write example.com, *.example.com or example.com:443, with no URL around it.',
  );
}

function checkedVariable(given: string): string {
  if (/^[A-Za-z_]\w*$/.test(given.trim())) return given.trim();
  // What follows "=" is likely to be the secret itself.
  throw invalid(
    given.replace(/=.*/s, '=…'),
    'is not the name of a variable',
    'Give the name alone, such as NPM_TOKEN.',
  );
}

/** Each of these would match nothing, so a path that the user meant to close would silently stay open. */
const patternFaults: [test: RegExp, cause: string][] = [
  [/^!?\/?\.?$/, 'names no path'],
  [/\p{Cc}/u, 'holds a line break or a control character'],
  [/^!?(~(\/|$)|[a-z]:[/\\])|(^!?|\/)\.\.(\/|$)/i, 'is not inside the project'],
  [/\\(?![[\]*?#! ])/, 'has "\\" in place of "/"'],
  [/^#/, 'would be read as a comment'],
  [/\{.*,.*\}/, 'uses {a,b}, so give one pattern for each'],
];

export function checkedPattern(given: string, root: string): string {
  const pattern = given.trim().replace(/^(!?)\.\//, '$1/');
  const cause = `${pattern}/`.startsWith(`${root}/`)
    ? "begins with the project's own folder"
    : patternFaults.find(([test]) => test.test(pattern))?.[1];
  if (!cause) return pattern;
  throw invalid(given, cause, 'Write it as in .gitignore, relative to the project: docs/, *.sql or /src/config.ts.');
}

function checkedPath(given: string): string {
  const file = path.posix.normalize(given);
  if (!path.win32.isAbsolute(file) && file.split('/')[0] !== '..') return file;
  throw invalid(given, 'is not inside the project', "Give a path relative to the project's folder.");
}

/** In the form in which the gate compares it. */
function checkedRule({ action, subject, cwd = '.', for: runner }: Permit): Permit {
  if (action === 'scripts')
    throw invalid(action, 'cannot be a rule', 'Changed package scripts are approved in the task that changed them.');
  if (action === 'check' && !checkKinds.some((kind) => kind === subject))
    throw invalid(subject, 'is not a kind of check', `Choose from: ${checkKinds.join(', ')}.`);
  if (action === 'check') return { action, subject };
  if (action === 'fetch' || action === 'search') return { action, subject: parseWebUrl(subject).origin };
  if (action === 'lift') return { action, subject, for: runner, ...(cwd !== '.' && { cwd }) };
  if (action !== 'command') return { action, subject: checkedPath(subject) };
  const command = parseCommandLine(subject);
  const { kind } = classifyCommand(command);
  if (riskOfKind[kind] === 'critical')
    throw invalid(subject, `is a command that no task runs (${kind})`, 'No rule can allow it. Run it yourself.');
  return { action, subject: formatCommand(command), ...(cwd !== '.' && { cwd: checkedPath(cwd) }) };
}

function requireImage({ sandbox, containerImage }: ProjectAccess): void {
  const detail = 'Name an image that has the tools of the project, such as node:24.';
  if (containerImage && !/^[a-z\d][\w./:@-]*$/i.test(containerImage))
    throw invalid(containerImage, 'is not the name of an image', detail);
  if (sandbox === 'container' && !containerImage) throw invalid(sandbox, 'needs an image', detail);
}

export async function updateAccess(tables: Tables, id: string, changes: Partial<ProjectAccess>): Promise<Project> {
  const { access: saved, path: root } = await getProject(tables, id);
  const given = { ...saved, ...changes };
  const each = (list: string[], check: (entry: string, root: string) => string): string[] => [
    ...new Set(list.map((entry) => check(entry, root))),
  ];
  // A rule that an approval saved is as the gate wrote it, and must not stand in the way of removing another.
  const isSaved = (rule: Permit): boolean => saved.rules.some((other) => isSamePermit(rule, other));
  const rules = given.rules.map((rule) => (isSaved(rule) ? rule : checkedRule(rule)));
  const access: ProjectAccess = {
    sandbox: given.sandbox,
    containerImage: given.containerImage.trim(),
    ...(given.network === 'off' && { network: given.network }),
    allowedDomains: each(given.allowedDomains, checkedDomain),
    deniedDomains: each(given.deniedDomains, checkedDomain),
    readablePaths: each(given.readablePaths, checkedPattern),
    writablePaths: each(given.writablePaths, checkedPattern),
    forbiddenPaths: each(given.forbiddenPaths, checkedPattern),
    sensitivePaths: each(given.sensitivePaths, checkedPattern),
    grantedFiles: each(given.grantedFiles, checkedPattern),
    grantedVariables: each(given.grantedVariables, checkedVariable),
    rules: rules.reduce<Permit[]>((held, rule) => withPermits(held, [rule]), []),
  };
  requireImage(access);
  return changeProject(tables, id, { access });
}
