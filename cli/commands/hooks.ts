import path from 'node:path';
import type { Command } from 'commander';
import { listHooks } from '@shared/api/hook-paging';
import { DEFAULT_HOOK_SECONDS, hookEvents, MAX_HOOK_SECONDS } from '@shared/domain/hook-terms';
import { ForgeError } from '@shared/errors';
import { type ExitCode, exitCodes, UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { count, green, lines, paragraphs, red, table } from '../terminal/text';
import { describeCandidate, describeHook, describeTrial } from '../views/hooks';
import { describeSteps } from '../views/next-steps';
import { type McpScope, scopeHere } from './mcp-scope';

interface SavingOptions {
  project?: boolean;
  unconfined?: boolean;
}

interface AddOptions extends SavingOptions {
  matcher?: string;
  path?: string;
  timeout?: string;
}

const done = (text: string): string => `${green('✓')} ${text}`;

async function savingScope(invocation: Invocation, { project }: SavingOptions): Promise<McpScope> {
  return project ? findProject(invocation) : { broker: await invocation.broker() };
}

async function list(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const { hooks, errors } = await listHooks(broker, projectId);
  const waits = hooks.some(({ standing, problem }) => !problem && (standing === 'offered' || standing === 'changed'));
  invocation.report({ hooks, errors }, () =>
    paragraphs(
      lines(...hooks.map(describeHook)) || 'There are no hooks.',
      ...errors.map(({ message }) => red(message)),
      waits && describeSteps([['hooks accept', "look at the repository's hooks that wait for your consent"]]),
      hooks.length === 0 &&
        describeSteps([
          ['hooks add PostEdit -- npx prettier --write {path}', 'format each file that a task edits'],
          ['hooks import', "take over another tool's"],
        ]),
    ),
  );
}

async function add(invocation: Invocation, given: string, words: string[], options: AddOptions): Promise<void> {
  const event = hookEvents.find((name) => name.toLowerCase() === given.toLowerCase().replace(/[_-]/g, ''));
  if (!event) throw new UsageError(`There is no event "${given}".`, `Choose from: ${hookEvents.join(', ')}.`);
  const timeoutSeconds = Number(options.timeout ?? DEFAULT_HOOK_SECONDS);
  if (!(timeoutSeconds > 0 && timeoutSeconds <= MAX_HOOK_SECONDS))
    throw new UsageError(`"${options.timeout}" is no time limit.`, `Give up to ${MAX_HOOK_SECONDS} seconds.`);
  const { broker, projectId } = await savingScope(invocation, options);
  const { matcher, path: paths, unconfined } = options;
  const command = words.length === 1 ? words.join() : words;
  const hook = await broker.call('hooks.add', {
    projectId,
    event,
    command,
    matcher,
    paths,
    timeoutSeconds,
    unconfined,
  });
  invocation.report({ hook }, () =>
    paragraphs(done('Saved.'), describeHook(hook), describeSteps([[`hooks try ${hook.id}`, 'run it once']])),
  );
}

async function remove(invocation: Invocation, id: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  await broker.call('hooks.remove', { projectId, id });
  invocation.report({ removed: id }, () => done('Removed.'));
}

async function set(
  invocation: Invocation,
  id: string,
  choices: { enabled?: boolean; unconfined?: boolean },
): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const hook = await broker.call('hooks.set', { projectId, id, ...choices });
  invocation.report({ hook }, () => describeHook(hook));
}

async function accept(invocation: Invocation, ids: string[], { yes = false }: { yes?: boolean }): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const { hooks: all, errors } = await listHooks(broker, projectId);
  const waiting = all.filter(({ standing }) => standing === 'offered' || standing === 'changed');
  for (const id of ids) {
    const named = waiting.find((hook) => hook.id.startsWith(id));
    if (named && !named.problem) continue;
    const message = named?.problem ?? `No hook "${id}" waits for your consent.`;
    throw new ForgeError('INVALID_INPUT', message, { detail: '"forgepilot hooks accept" lists them.' });
  }
  const hooks = waiting.filter((hook) => ids.length === 0 || ids.some((id) => hook.id.startsWith(id)));
  const digests = hooks.filter(({ problem }) => !problem).map(({ digest }) => digest);
  const { saved } = yes ? await broker.call('hooks.accept', { projectId, digests }) : { saved: 0 };
  const shown = hooks.map((hook) => (yes && !hook.problem ? { ...hook, standing: 'active' as const } : hook));
  const left = hooks.length - digests.length;
  invocation.report({ hooks: shown, errors, saved }, () =>
    paragraphs(
      lines(...shown.map(describeHook)) || 'No hook of the repository waits for your consent.',
      ...errors.map(({ message }) => red(message)),
      lines(
        saved > 0 && done(`Accepted ${count(saved, 'hook')} for this project.`),
        !yes &&
          digests.length > 0 &&
          `Nothing was saved. Read the scripts; --yes accepts ${count(digests.length, 'hook')}.`,
        left > 0 && red(`${count(left, 'hook')} cannot run here, and will guard nothing.`),
      ),
    ),
  );
}

async function tryOne(
  invocation: Invocation,
  id: string,
  { tool, path: file, command }: { tool?: string; path?: string; command?: string },
): Promise<ExitCode> {
  const { broker, projectId } = await findProject(invocation);
  const trial = await broker.call('hooks.try', { projectId, id, tool, path: file, command });
  invocation.report(trial, () => describeTrial(trial));
  return trial.outcome === 'passed' ? exitCodes.done : exitCodes.error;
}

async function importFile(
  invocation: Invocation,
  file: string | undefined,
  options: SavingOptions & { yes?: boolean },
): Promise<void> {
  const { broker, projectId } = await savingScope(invocation, options);
  if (file === undefined) {
    const { sources } = await broker.call('hooks.findSources', {});
    const rows = sources.map(({ tool, path: found }) => [tool, found]);
    return invocation.report({ sources }, () =>
      paragraphs(
        rows.length > 0 ? table(rows) : "No other tool's file was found.",
        describeSteps([['hooks import FILE', 'preview one']]),
      ),
    );
  }
  const source = { path: path.resolve(file) };
  const { hooks } = await broker.call('hooks.preview', { projectId, source });
  const digests = hooks.filter(({ problem, isSaved }) => !problem && !isSaved).map(({ digest }) => digest);
  const { yes, unconfined } = options;
  const { saved } = yes ? await broker.call('hooks.import', { projectId, source, digests, unconfined }) : { saved: 0 };
  const left = hooks.filter(({ problem }) => problem).length;
  invocation.report({ hooks, saved }, () =>
    paragraphs(
      lines(...hooks.map(describeCandidate)) || 'The file lists no hooks.',
      lines(
        yes
          ? done(`Saved ${count(saved, 'hook')}.`)
          : `Nothing was saved. --yes saves ${count(digests.length, 'hook')}.`,
        left > 0 && red(`${count(left, 'hook')} cannot run here, and will guard nothing.`),
      ),
    ),
  );
}

function withSavingOptions(command: Command): Command {
  return command
    .option('--project', 'for this project alone')
    .option('--unconfined', 'outside the sandbox, in an empty folder');
}

export function addHookCommands(program: Command): void {
  const hooks = program
    .command('hooks')
    .description("programs that run before or after tool calls, and at a task's end");
  const withId = (name: string, description: string): Command =>
    hooks.command(name).description(description).argument('<id>');
  hooks
    .command('list', { isDefault: true })
    .description('all hooks here, in the order in which they run')
    .action(action(list));
  withSavingOptions(hooks.command('add'))
    .description('save a hook; {cwd}, {tool}, {path}, {runId} and {ok} are filled in')
    .argument('<event>', hookEvents.join(', '))
    .argument('<command...>', 'the program and its arguments, after --')
    .option('--matcher <names>', 'tools, such as "Edit|Write"; for TaskEnd, statuses')
    .option('--path <glob>', 'only for such files')
    .option('--timeout <seconds>', `${DEFAULT_HOOK_SECONDS} at first`)
    .action(action(add));
  withId('remove', "forget a hook, or take back the consent to a repository's").action(action(remove));
  const switches = [
    ['enable', 'switch a hook on', { enabled: true }],
    ['disable', 'switch a hook off', { enabled: false }],
    ['confine', 'run a hook in the sandbox, as at first', { unconfined: false }],
    ['unconfine', 'run a hook outside the sandbox, where it can do all that you can', { unconfined: true }],
  ] as const;
  for (const [name, description, choices] of switches)
    withId(name, description).action(action((invocation, id: string) => set(invocation, id, choices)));
  hooks
    .command('accept')
    .description("preview the hooks in this repository's own configuration")
    .argument('[id...]')
    .option('--yes', 'let them run in this project')
    .action(action(accept));
  withId('try', 'run a hook once, on a made-up call')
    .option('--tool <name>', 'the tool that is called')
    .option('--path <file>', 'its file, relative to the project')
    .option('--command <line>', 'its command, which is not run')
    .action(action(tryOne));
  withSavingOptions(hooks.command('import'))
    .description("preview another tool's hooks; without a file, list those that are found")
    .argument('[file]')
    .option('--yes', 'save them')
    .action(action(importFile));
}
