import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Command } from 'commander';
import { readPluginFiles } from '@shared/api/plugin-paging';
import { showInvisible } from '@shared/domain/approvals';
import type { PluginFileText, PluginPreview } from '@shared/domain/plugin';
import { CONFIRMATION_LENGTH, isGitAddress } from '@shared/domain/plugin-terms';
import { isUpToDate } from '@shared/domain/plugin-text';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { followJob } from '../drive/job';
import { type ExitCode, exitCodes } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { bold, green, lines, paragraphs } from '../terminal/text';
import { describeSteps } from '../views/next-steps';
import { describeCounts, describePlugin, describePlugins, describePreview } from '../views/plugins';
import { scopeHere } from './mcp-scope';
import { collect } from './options';

const steps = { fetching: 'Fetching', copying: 'Copying the files', reading: 'Reading the plugin' };

interface PreviewOptions {
  ref?: string;
  confirm?: string;
  files?: boolean;
  show?: string[];
}

async function describeProgress(broker: Broker, previewId: string): Promise<string | null> {
  const progress = await broker.call('plugins.progress', { previewId });
  return progress && `${steps[progress.step]}…${progress.percent === null ? '' : ` ${progress.percent}%`}`;
}

async function readWhole(
  broker: Broker,
  previewId: string,
  path: string,
): Promise<{ path: string; text: string | null }> {
  const pages: PluginFileText[] = [await broker.call('plugins.readFile', { previewId, path })];
  for (let offset = pages[0]?.next; offset; offset = pages.at(-1)?.next)
    pages.push(await broker.call('plugins.readFile', { previewId, path, offset }));
  return { path, text: pages[0]?.text === null ? null : pages.map(({ text }) => text).join('') };
}

async function decide(
  invocation: Invocation,
  broker: Broker,
  previewId: string,
  preview: PluginPreview,
  { confirm, files: listsAll = false, show = [] }: PreviewOptions,
): Promise<ExitCode> {
  const { name, digest, replaces, problem } = preview;
  const listed = (await readPluginFiles(broker, previewId)).filter(({ change }) => listsAll || change);
  const shown = await Promise.all(show.map((file) => readWhole(broker, previewId, file)));
  const confirmation = digest.slice(0, CONFIRMATION_LENGTH);
  const outcome = { preview, listed, shown, confirmation, installed: null };
  const texts = shown.map(({ path, text }) =>
    lines(bold(path), showInvisible(text?.replaceAll('\r\n', '\n') ?? 'It is not text.', { keepLayout: true })),
  );
  const description = paragraphs(describePreview(preview, listed), ...texts);

  if (isUpToDate(preview)) {
    invocation.report(outcome, () => paragraphs(...texts, `${name} is up to date.`));
    return exitCodes.done;
  }
  const isStale = confirm !== undefined && confirm !== confirmation && confirm !== digest;
  if (problem || isStale) {
    if (!invocation.json) print(`${description}\n`);
    throw new ForgeError('INVALID_INPUT', problem ?? 'The plugin is not the one that --confirm names.', {
      detail: problem ? 'Nothing was installed.' : 'Nothing was installed. Preview it again, without --confirm.',
    });
  }
  if (confirm === undefined && !invocation.interactive) {
    const next = `Nothing was installed. To install exactly this, repeat the command with --confirm ${confirmation}`;
    invocation.report(outcome, () => paragraphs(description, next));
    return exitCodes.waiting;
  }
  if (confirm === undefined) {
    print(`${description}\n`);
    if (!(await agrees(`${replaces ? 'Update' : 'Install'} ${name}?`)))
      throw new ForgeError('CANCELLED', 'Nothing was installed.', { recoverable: true });
  }
  const installed = await broker.call('plugins.install', { previewId, digest });
  const done = `${green('✓')} ${replaces ? 'Updated' : 'Installed'} ${name}: ${describeCounts(installed)}.`;
  invocation.report({ ...outcome, installed }, () => done);
  return exitCodes.done;
}

async function withPreview(
  invocation: Invocation,
  options: PreviewOptions,
  make: (broker: Broker, previewId: string) => Promise<PluginPreview>,
): Promise<ExitCode> {
  const [broker, previewId] = [await invocation.broker(), randomUUID()];
  const preview = await followJob(invocation, make(broker, previewId), {
    readProgress: () => describeProgress(broker, previewId),
    cancel: () => broker.call('plugins.discard', { previewId }),
  });
  return decide(invocation, broker, previewId, preview, options).finally(() =>
    broker.call('plugins.discard', { previewId }),
  );
}

async function install(
  invocation: Invocation,
  given: string,
  options: PreviewOptions & { subfolder?: string; project?: boolean },
): Promise<ExitCode> {
  const { ref, subfolder, project } = options;
  const source = { location: isGitAddress(given) ? given : path.resolve(given), ref, subfolder };
  const projectId = project ? (await findProject(invocation)).projectId : undefined;
  return withPreview(invocation, options, (broker, previewId) =>
    broker.call('plugins.preview', { previewId, source, projectId }),
  );
}

async function update(invocation: Invocation, name: string, options: PreviewOptions): Promise<ExitCode> {
  const { projectId } = await scopeHere(invocation);
  return withPreview(invocation, options, (broker, previewId) =>
    broker.call('plugins.previewUpdate', { previewId, name, projectId, ref: options.ref }),
  );
}

async function list(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const { plugins } = await broker.call('plugins.list', { projectId });
  invocation.report(
    { plugins },
    () =>
      describePlugins(plugins) ||
      paragraphs('No plugins yet.', describeSteps([['plugins install SOURCE', 'preview a folder or a git URL']])),
  );
}

async function show(invocation: Invocation, name: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const plugin = await broker.call('plugins.get', { name, projectId });
  invocation.report(plugin, () => paragraphs(describePlugin(plugin), !plugin.enabled && 'It is switched off.'));
}

async function setEnabled(invocation: Invocation, name: string, enabled: boolean, onlyHere = false): Promise<void> {
  const { broker, projectId: here } = await (onlyHere ? findProject(invocation) : scopeHere(invocation));
  const { plugins } = await broker.call('plugins.list', { projectId: here });
  const isProjects = plugins.some((plugin) => plugin.name === name.toLowerCase() && plugin.projectId !== null);
  const projectId = onlyHere || isProjects ? here : undefined;
  const plugin = await broker.call('plugins.setEnabled', { name, projectId, enabled });
  const scope = projectId ? 'in this project' : 'for all projects';
  invocation.report(plugin, () => `${green('✓')} ${plugin.name} is switched ${enabled ? 'on' : 'off'} ${scope}.`);
}

async function remove(invocation: Invocation, name: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  await broker.call('plugins.remove', { name, projectId });
  invocation.report({ removed: name }, () => `${green('✓')} Removed ${name}, with its skills, hooks and servers.`);
}

function withPreviewOptions(command: Command): Command {
  return command
    .option('--ref <ref>', 'a branch, a tag or a whole commit id')
    .option('--files', 'list all its files')
    .option('--show <file>', 'print one of its files, or what changed in it; repeatable', collect)
    .option('--confirm <digest>', 'go ahead, if the files are those of the preview that printed this');
}

export function addPluginCommands(program: Command): void {
  const plugins = program.command('plugins').description('install bundles of skills, hooks and MCP servers');
  plugins.command('list', { isDefault: true }).description('list the plugins that count here').action(action(list));
  plugins.command('show').description('show all that a plugin brings').argument('<name>').action(action(show));
  withPreviewOptions(plugins.command('install'))
    .description('preview a plugin, and install it once you agree')
    .argument('<source>', 'a folder or a git URL')
    .option('--subfolder <path>', "the plugin's folder in the source")
    .option('--project', 'for this project alone')
    .action(action(install));
  withPreviewOptions(plugins.command('update'))
    .description('preview what has changed at its source, and take it once you agree')
    .argument('<name>')
    .action(action(update));
  for (const enabled of [true, false]) {
    plugins
      .command(enabled ? 'enable' : 'disable')
      .description(`switch its skills, hooks and servers ${enabled ? 'on' : 'off'}`)
      .argument('<name>')
      .option('--project', 'in this project alone')
      .action(
        action((invocation, name: string, { project }: { project?: boolean }) =>
          setEnabled(invocation, name, enabled, project),
        ),
      );
  }
  plugins.command('remove').description('delete a plugin').argument('<name>').action(action(remove));
}
