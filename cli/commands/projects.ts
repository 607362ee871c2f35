import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Command } from 'commander';
import type { Project } from '@shared/domain/project';
import type { RemovalPreview, UnappliedWork } from '@shared/domain/project-removal';
import { matchesWords } from '@shared/domain/task-board';
import { ForgeError } from '@shared/errors';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { count, dim, indent, lines, localTime, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { shortId } from '../views/next-steps';

interface RemoveOptions {
  withData?: boolean;
  preview?: boolean;
  yes?: boolean;
  lose?: string;
}

/** As much of an id or a digest as is shown, and as must be typed back. */
const SHORT_LENGTH = 8;

function resolveFolder({ namedFolder }: Invocation, folder: string): string {
  return path.resolve(namedFolder ?? '.', folder);
}

function describeProjects(projects: Project[]): string {
  if (projects.length === 0) return 'No project was found.';
  const rows = projects.map((project) => [
    shortId(project),
    oneLine(project.name),
    project.trust,
    dim(localTime(project.openedAt).replace(/:\d\d$/, '')),
    oneLine(project.path),
  ]);
  return table([['ID', 'NAME', 'TRUST', 'OPENED', 'FOLDER'].map(dim), ...rows]);
}

async function list(invocation: Invocation, words: string[], { removed }: { removed?: boolean }): Promise<void> {
  const all = await (await invocation.broker()).call(removed ? 'projects.listRemoved' : 'projects.list', {});
  const projects = all.filter((project) => matchesWords(words.join(' '), project.name, project.path));
  invocation.report({ projects }, () => describeProjects(projects));
}

async function create(invocation: Invocation, folder: string, { git }: { git: boolean }): Promise<void> {
  const { dir: parent, base: name } = path.parse(resolveFolder(invocation, folder));
  const project = await (await invocation.broker()).call('projects.create', { parent, name, git });
  invocation.report(project, () =>
    lines(`Created ${oneLine(project.path)}.`, 'It is read-only until you run "forgepilot trust write" in it.'),
  );
}

/** Opens nothing, because the folder may be gone. */
async function findKnown(invocation: Invocation, given: string): Promise<Project> {
  const broker = await invocation.broker();
  const known = [...(await broker.call('projects.list', {})), ...(await broker.call('projects.listRemoved', {}))];
  const folder = resolveFolder(invocation, given);
  const real = await realpath(folder).catch(() => folder);
  const project =
    known.find((one) => one.path === real) ??
    known.find(({ id }) => given.length >= SHORT_LENGTH && id.startsWith(given));
  if (project) return project;
  throw new ForgeError('PROJECT_NOT_FOUND', `No project has the folder ${folder}, or the id "${given}".`, {
    detail: '"forgepilot projects" lists them.',
  });
}

function describeWork({ task, worktree, paths, files, additions, deletions, holdsMore }: UnappliedWork): string {
  const size = files > 0 ? ` (${count(files, 'file')}, +${additions} -${deletions})` : '';
  const details = lines(
    ...paths.map(oneLine),
    files > paths.length && `and ${files - paths.length} more`,
    holdsMore && `whatever was edited in ${oneLine(worktree ?? 'its worktree')}, which could not be listed`,
  );
  return lines(`${shortId(task)} ${oneLine(task.title)}${size}`, indent(details));
}

function describePreview({ name, demo }: Project, { running, tasks, applied, unapplied }: RemovalPreview): string {
  if (running.length > 0) return lines('Still running:', ...running.map(({ title }) => indent(oneLine(title))));
  return paragraphs(
    lines(
      `This deletes the data of ${oneLine(name)}: ${count(tasks, 'task')}, its lessons, settings, worktrees and index.`,
      demo && "The demo's copy of the sample goes too, with any edits in it.",
      applied > 0 &&
        !demo &&
        `${count(applied, 'applied change')} will stay in your files, and can no longer be rolled back.`,
    ),
    unapplied.length > 0 &&
      lines(yellow('This work was never applied, and would be lost:'), indent(lines(...unapplied.map(describeWork)))),
  );
}

/** `--yes` was typed before anything was shown, so it never covers unapplied work. */
async function confirm(
  invocation: Invocation,
  project: Project,
  preview: RemovalPreview,
  { yes, lose }: RemoveOptions,
): Promise<void> {
  const code = preview.digest?.slice(0, SHORT_LENGTH);
  const account = describePreview(project, preview);
  if (preview.running.length > 0)
    throw new ForgeError('INVALID_TASK_STATE', account, { detail: 'Wait, pause or cancel.', recoverable: true });
  if (code ? lose === code : yes || lose) return;
  if (!invocation.interactive) {
    if (!code) throw new UsageError('Deleting data must be confirmed.', 'Add --yes, or look first with --preview.');
    throw new ForgeError('APPROVAL_REQUIRED', account, {
      detail: `Nothing was removed. To lose exactly this, add --lose ${code}.`,
      recoverable: true,
      context: { ...preview, lose: code },
    });
  }
  print(`${account}\n`);
  if (!(await agrees('Delete it for good?')))
    throw new ForgeError('CANCELLED', 'Nothing was removed.', { recoverable: true });
}

async function remove(invocation: Invocation, given: string, options: RemoveOptions): Promise<void> {
  const { withData = false } = options;
  const broker = await invocation.broker();
  const project = await findKnown(invocation, given);
  const projectId = project.id;
  const preview = withData || options.preview ? await broker.call('projects.previewRemoval', { projectId }) : null;
  if (preview && options.preview) return invocation.report(preview, () => describePreview(project, preview));
  if (preview) await confirm(invocation, project, preview, options);
  const losing = preview?.digest ?? undefined;
  const { warnings } = await broker.call('projects.remove', { projectId, withData, losing });
  const outcome = withData ? 'and its data.' : 'from the list. Opening its folder again brings its tasks back.';
  invocation.report({ removed: project, withData, warnings }, () =>
    lines(`Removed ${oneLine(project.name)} ${outcome}`, ...warnings.map(yellow)),
  );
}

export function addProjectCommands(program: Command): void {
  const projects = program.command('projects').description('list, create and remove projects');
  projects
    .command('list', { isDefault: true })
    .description('print the projects, the most recently opened first')
    .argument('[words...]', 'each must be in the name or the path')
    .option('--removed', 'print those that were removed without their data')
    .action(action(list));
  projects
    .command('create')
    .description('make an empty workspace')
    .argument('<folder>', 'a new or empty folder, in one that exists')
    .option('--no-git', 'make no git repository in it')
    .action(action(create));
  projects
    .command('remove')
    .description('take a project off the list; its own files always stay')
    .argument('<project>', 'its folder or its id')
    .option('--with-data', 'also delete its tasks, worktrees, lessons, settings and index')
    .option('--preview', 'print what --with-data would delete, and remove nothing')
    .option('--yes', 'do not ask, unless unapplied work would be lost')
    .option('--lose <code>', 'agree to lose the unapplied work that was listed with this code')
    .action(action(remove));
}
