import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { ExportPreview, ImportedChange } from '@shared/api/project-settings';
import { decodeProjectFile, MAX_PROJECT_FILE_BYTES, PROJECT_FILE } from '@shared/domain/project-file';
import { projectSettingEntries, type ProjectSettingName } from '@shared/domain/project-setting-table';
import { ForgeError } from '@shared/errors';
import { type ExitCode, exitCodes } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { findEntry, parseValue, plainValue, shownValue, type Value } from '../setting-values';
import { print } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { bold, dim, indent, lines, oneLine, paragraphs, red, table, yellow } from '../terminal/text';
import { refuseUnreadable } from '../uploads';

async function list(invocation: Invocation): Promise<void> {
  const { id: projectId } = await invocation.openProject();
  const settings = await (await invocation.broker()).call('projectSettings.get', { projectId });
  invocation.report({ settings }, () =>
    table(projectSettingEntries.map(([name]) => [name, shownValue(settings[name])])),
  );
}

async function get(invocation: Invocation, given: string): Promise<void> {
  const [name] = findEntry(projectSettingEntries, given);
  const { id: projectId } = await invocation.openProject();
  const value = (await (await invocation.broker()).call('projectSettings.get', { projectId }))[name];
  invocation.report({ name, value }, () => plainValue(value));
}

async function change(invocation: Invocation, given: string, words: string[] | null): Promise<void> {
  const [name, entry] = findEntry(projectSettingEntries, given);
  const wanted: Value = words ? parseValue(name, entry, words) : entry.initial;
  const { id: projectId } = await invocation.openProject();
  const broker = await invocation.broker();
  const value = (await broker.call('projectSettings.update', { projectId, changes: { [name]: wanted } }))[name];
  invocation.report({ name, value }, () => `${name} is now ${JSON.stringify(value)}.`);
}

function describeExport({ path, text, withheld, existing }: ExportPreview): string {
  return paragraphs(
    text.trimEnd(),
    lines(
      yellow(`Whoever can read the repository can read ${oneLine(path)}: its commands, paths, domains and prompt.`),
      withheld.length > 0 && `Left out, as they seem to hold a secret: ${withheld.join(', ')}.`,
      existing !== null && !existing.isSame && yellow('A different file is there, and would be replaced.'),
    ),
  );
}

async function exportFile(invocation: Invocation, flags: { yes?: boolean; force?: boolean }): Promise<ExitCode | void> {
  const { id: projectId } = await invocation.openProject();
  const broker = await invocation.broker();
  const preview = await broker.call('projectSettings.previewExport', { projectId });
  const isReplacing = preview.existing !== null && !preview.existing.isSame;
  if (!flags.force && (!flags.yes || isReplacing)) {
    const next = `Nothing was written. Add ${isReplacing ? '--force' : '--yes'} to write it.`;
    invocation.report({ ...preview, written: false }, () =>
      paragraphs(describeExport(preview), !invocation.interactive && next),
    );
    if (!invocation.interactive) return exitCodes.waiting;
    if (!(await agrees('Write it?'))) return;
  }
  const done = await broker.call('projectSettings.export', { projectId, replaces: preview.existing?.digest ?? null });
  invocation.report({ ...done, written: true }, () =>
    lines(
      `Wrote ${oneLine(done.path)}.`,
      done.withheld.length > 0 && `Left out, as they seem to hold a secret: ${done.withheld.join(', ')}.`,
    ),
  );
}

function describeChange({ name, from, to, widens, problem }: ImportedChange): string {
  const note = problem ? red(oneLine(problem)) : widens && yellow('gives tasks more, or directs them');
  const full = (value: Value): string => plainValue(value) || '(empty)';
  return lines(`${bold(name)} ${note || ''}`, indent(dim(`now: ${shownValue(from)}`)), indent(`new: ${full(to)}`));
}

/** Anything that widens needs its own yes. */
async function askWhich(changes: ImportedChange[]): Promise<ProjectSettingName[]> {
  const names: ProjectSettingName[] = [];
  const plain = changes.filter(({ widens }) => !widens).map(({ name }) => name);
  if (plain.length > 0 && (await agrees(`Take ${plain.join(', ')}?`))) names.push(...plain);
  for (const { name } of changes.filter(({ widens }) => widens)) if (await agrees(`Take ${name}?`)) names.push(name);
  return names;
}

async function readProjectFile(file: string): Promise<string> {
  const start = createReadStream(file, { end: MAX_PROJECT_FILE_BYTES });
  return decodeProjectFile(await buffer(start).catch((error: unknown) => refuseUnreadable(file, error)));
}

async function importFile(
  invocation: Invocation,
  file: string | undefined,
  { yes, accept }: { yes?: boolean; accept?: string[] },
): Promise<ExitCode | void> {
  const accepted = accept?.map((given) => findEntry(projectSettingEntries, given)[0]);
  const text = file && (await readProjectFile(file));
  const { id: projectId, path } = await invocation.openProject();
  const broker = await invocation.broker();
  const preview = await broker.call('projectSettings.previewImport', { projectId, text });
  if (!preview) {
    throw new ForgeError('INVALID_INPUT', `There is no ${PROJECT_FILE} in ${path}.`, {
      detail: 'Name a file, or write one with "forgepilot config project export".',
    });
  }
  const { changes, digest } = preview;
  if (changes.length === 0) return invocation.report({ changes, imported: [] }, () => 'The file would change nothing.');
  const usable = changes.filter(({ problem }) => problem === null);
  const isDecided = Boolean(yes ?? accepted);
  if (!invocation.json) print(`${paragraphs(...changes.map(describeChange))}\n`);
  if (!isDecided && !invocation.interactive) {
    const next = 'Nothing was imported. Add --yes for the unmarked changes, and --accept NAME… for others.';
    invocation.report({ changes, imported: [] }, () => next);
    return exitCodes.waiting;
  }
  // One that was asked for by name and cannot be taken is refused by the broker, with its cause.
  const chosen = changes.filter(
    ({ name, widens, problem }) => accepted?.includes(name) || (yes && !widens && !problem),
  );
  const names = isDecided ? chosen.map(({ name }) => name) : await askWhich(usable);
  if (names.length > 0) await broker.call('projectSettings.import', { projectId, text, digest, names });
  const left = changes.map(({ name }) => name).filter((name) => !names.includes(name));
  invocation.report({ changes, imported: names }, () =>
    lines(`Imported: ${names.join(', ') || 'nothing'}.`, left.length > 0 && `Not imported: ${left.join(', ')}.`),
  );
}

export function addProjectConfigCommands(config: Command): void {
  const names = projectSettingEntries.map(
    ([name, entry]) =>
      `  ${name.padEnd(20)}${entry.hint}${entry.kind === 'choice' ? ` (${entry.choices.join(' | ')})` : ''}`,
  );
  const project = config
    .command('project')
    .description("read, change and share this project's settings")
    .addHelpText('after', `\nSettings:\n${names.join('\n')}`);
  project.command('list', { isDefault: true }).description('print them all').action(action(list));
  project.command('get').description('print one').argument('<name>').action(action(get));
  project
    .command('set')
    .description('change one')
    .argument('<name>')
    .argument('<value...>', 'for a list, all of its entries')
    .action(action(change));
  project
    .command('reset')
    .description('give one its default')
    .argument('<name>')
    .action(action((invocation, name: string) => change(invocation, name, null)));
  project
    .command('export')
    .description(`write them to ${PROJECT_FILE}, after showing it`)
    .option('--yes', 'write it without asking, unless a different file is there')
    .option('--force', 'write it without asking, over whatever is there')
    .action(action(exportFile));
  project
    .command('import')
    .description('show what a project file would change, and take what you accept')
    .argument('[file]', `by default ${PROJECT_FILE}`)
    .option('--yes', 'take the changes that give tasks nothing more')
    .option('--accept <name...>', 'take these changes, whatever they give')
    .action(action(importFile));
}
