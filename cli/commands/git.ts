import path from 'node:path';
import { type Command, Option } from 'commander';
import { allItems, allPages } from '@shared/api/git-paging';
import type { GuardedAction } from '@shared/domain/git-actions';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { followJob } from '../drive/job';
import { type ExitCode, exitCodes } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { print, printToStderr } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { readStandardInput } from '../uploads';
import {
  describeDraftSource,
  describeGitStatus,
  describeKept,
  describeOutcome,
  describePreview,
  headline,
  short,
} from '../views/git';

interface Confirmation {
  confirm?: string;
}

function following<Value>(
  invocation: Invocation,
  broker: Broker,
  projectId: string,
  work: Promise<Value>,
): Promise<Value> {
  return followJob(invocation, work, {
    readProgress: async () => (await broker.call('git.progress', { projectId }))?.line,
    cancel: () => broker.call('git.cancel', { projectId }),
  });
}

async function status(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const first = await broker.call('git.status', { projectId });
  const pages = await allPages(first, (cursor) => broker.call('git.status', { projectId, cursor }));
  const whole = { ...first, files: pages.flatMap(({ files }) => files), next: null };
  invocation.report(whole, () => describeGitStatus(whole));
}

async function commit(
  invocation: Invocation,
  options: { message?: string; all?: boolean; preview?: boolean },
): Promise<void> {
  let message = options.message === '-' ? await readStandardInput() : options.message;
  const { broker, projectId } = await findProject(invocation);
  const note = (line: string): void => void (invocation.json || printToStderr(line));
  const { leftOut } = options.all ? await broker.call('git.stage', { projectId }) : { leftOut: [] };
  if (leftOut.length > 0) note(yellow(`Not staged: ${oneLine(leftOut.join(', '))}`));
  if (message === undefined) {
    note('Drafting the message…');
    const draft = await broker.call('git.draft', { projectId });
    note(describeDraftSource(draft));
    if (options.preview) return invocation.report(draft, () => draft.message);
    ({ message } = draft);
    const afterNo = options.all ? 'Nothing was committed. The files stay staged.' : undefined;
    if (invocation.interactive) await requireYes(message, 'Commit with this message?', afterNo);
  }
  const made = await following(invocation, broker, projectId, broker.call('git.commit', { projectId, message }));
  invocation.report({ ...made, leftOut }, () =>
    lines(
      `Committed ${short(made.commit.id)}: ${made.commit.subject}`,
      made.skipped.length > 0 && yellow(`Skipped: ${made.skipped.join(' and ')}.`),
    ),
  );
}

async function requireYes(shown: string, question: string, afterNo = 'Nothing was done.'): Promise<void> {
  print(`${shown}\n`);
  if (!(await agrees(question))) throw new ForgeError('CANCELLED', afterNo, { recoverable: true });
}

async function guarded(invocation: Invocation, request: GuardedAction, { confirm }: Confirmation): Promise<ExitCode> {
  const { broker, projectId } = await findProject(invocation);
  const preview = await broker.call('git.preview', { projectId, action: request });
  const { kind } = request;
  if (confirm === undefined && !invocation.interactive) {
    const next = `Nothing was done. To go ahead, repeat the command with --confirm ${preview.token}`;
    invocation.report(preview, () => paragraphs(describePreview(kind, preview), next));
    return exitCodes.waiting;
  }
  if (confirm === undefined) await requireYes(describePreview(kind, preview), `${headline(kind, preview)}?`);
  const work = broker.call('git.perform', { projectId, action: request, token: confirm ?? preview.token });
  const outcome = await following(invocation, broker, projectId, work);
  invocation.report(outcome, () => describeOutcome(`${headline(kind, preview)}: done.`, outcome));
  return outcome.stopped ? exitCodes.waiting : exitCodes.done;
}

async function fetch(invocation: Invocation, remote: string | undefined): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const fetched = await following(invocation, broker, projectId, broker.call('git.fetch', { projectId, remote }));
  invocation.report(fetched, () => `Fetched ${fetched.remote}.`);
}

async function goOn(invocation: Invocation): Promise<ExitCode> {
  const { broker, projectId } = await findProject(invocation);
  const outcome = await following(invocation, broker, projectId, broker.call('git.continue', { projectId }));
  invocation.report(outcome, () => describeOutcome('Finished.', outcome));
  return outcome.stopped ? exitCodes.waiting : exitCodes.done;
}

async function listKept(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const kept = await allItems((cursor) => broker.call('git.kept', { projectId, cursor }));
  invocation.report(kept, () => describeKept(kept));
}

async function listWorktrees(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const all = await allItems((cursor) => broker.call('git.worktrees', { projectId, cursor }));
  const owners = { project: 'this project', user: 'yours', task: 'task', forgepilot: "ForgePilot's" };
  invocation.report(all, () =>
    table(
      all.map(({ path: folder, branch, commit: id, owner, task }) => [
        oneLine(folder),
        branch ?? short(id ?? ''),
        oneLine(`${owners[owner]}${task ? `: ${task.title}` : ''}`),
      ]),
    ),
  );
}

/** Without any, all of the project. */
function inProject(paths: string[], root = '.'): string[] | undefined {
  if (paths.length === 0) return undefined;
  return paths.map((file) =>
    path.isAbsolute(file) ? path.relative(root, file).replaceAll(path.sep, '/') || '.' : file.replaceAll(path.sep, '/'),
  );
}

export function addGitCommands(program: Command): void {
  const git = program
    .command('git')
    .description('drafted commits, and git actions that first say what they would lose');
  git.command('status').description('the branch and the uncommitted files').action(action(status));
  git
    .command('commit')
    .description('commit what is staged, with a drafted message')
    .option('-m, --message <text>', 'in place of the draft; "-" reads standard input')
    .option('-a, --all', 'first stage every change, and every new file that is not sensitive')
    .addOption(new Option('--preview', 'only print the draft').conflicts(['message', 'all']))
    .action(action(commit));
  git.command('fetch [remote]').description('fetch, on record and within offline mode').action(action(fetch));
  git
    .command('worktrees')
    .description("the repository's worktrees, with the tasks that hold them")
    .action(action(listWorktrees));
  git.command('kept').description('list what the actions below took away').action(action(listKept));

  function addGuarded(
    usage: string,
    description: string,
    read: (args: string[], options: { force?: boolean; C?: string }) => GuardedAction,
  ): Command {
    const command = git.command(usage).description(description);
    return command
      .option('--confirm <token>', "go ahead, if the repository is still as this token's preview showed it")
      .action(
        action((invocation) => guarded(invocation, read(command.args, command.optsWithGlobals()), command.opts())),
      );
  }
  addGuarded('push [remote]', 'push the current branch', ([remote], { force }) => ({
    kind: force ? 'forcePush' : 'push',
    remote,
  })).option('--force', "replace the remote's branch, unless it has moved since the last fetch");
  addGuarded('reset [revision]', 'reset the branch and its files, as "git reset --hard"', ([target = 'HEAD']) => ({
    kind: 'reset',
    target,
  }));
  addGuarded('clean [paths...]', 'delete untracked files; paths are relative to the project', (paths, { C: root }) => ({
    kind: 'clean',
    paths: inProject(paths, root),
  }));
  addGuarded('discard [paths...]', 'take back unstaged changes', (paths, { C: root }) => ({
    kind: 'discard',
    paths: inProject(paths, root),
  }));
  addGuarded('rebase <revision>', 'rebase the current branch', ([target = '']) => ({ kind: 'rebase', target }));
  git.command('continue').description('go on with a rebase or merge whose conflicts are resolved').action(action(goOn));
  addGuarded('abort', 'give up the rebase or merge under way', () => ({ kind: 'abort' }));
  addGuarded('delete-branch <name>', 'delete a local branch', ([name = '']) => ({ kind: 'deleteBranch', name }));
  addGuarded('delete-tag <name>', 'delete a local tag', ([name = '']) => ({ kind: 'deleteTag', name }));
  addGuarded('set-remote <name> <url>', 'add a remote, or change its address', ([name = '', url = '']) => ({
    kind: 'setRemote',
    name,
    url,
  }));
  addGuarded('remove-remote <name>', 'remove a remote', ([name = '']) => ({ kind: 'removeRemote', name }));
  addGuarded('restore <id>', 'bring back what was kept', ([id = '']) => ({ kind: 'restore', id }));
  addGuarded('forget <id>', 'let go of what was kept', ([id = '']) => ({ kind: 'forget', id }));
}
