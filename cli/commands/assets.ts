import { constants } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import type { Command } from 'commander';
import { listAllAssets, readAsset } from '@shared/api/asset-paging';
import type { Asset } from '@shared/api/assets';
import { exportName, keepReasons, WHOLE_TASK_NAME } from '@shared/domain/asset-terms';
import { describeSize } from '@shared/domain/attachment-rules';
import { ForgeError } from '@shared/errors';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { pipeBytes, print } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { dim, lines, localTime, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { refuseExisting } from '../uploads';
import { colourPatch } from '../views/changes';
import { TASK_ID_HELP } from './options';

/** One string holds it, for a terminal or for JSON. A pipe and `export` take any size. */
const MAX_SHOWN_BYTES = 32 * 1024 * 1024;
const NAME_HELP = 'as "assets list" names it';
const MASKED_NOTE = 'Secrets are masked or left out, so this patch may not apply. "export" saves the exact one.';

interface ExportOptions {
  output?: string;
  force?: boolean;
}

function describeAssets(assets: Asset[]): string {
  const rows = assets.map(({ name, time, bytes, keptFor, label }) => [
    name,
    dim(localTime(time)),
    bytes === null ? '' : describeSize(bytes),
    keptFor ?? '',
    oneLine(label),
  ]);
  const reasons = [...new Set(assets.flatMap(({ keptFor }) => keptFor ?? []))];
  return paragraphs(
    table([['NAME', 'TIME', 'SIZE', 'KEPT FOR', 'OF'].map(dim), ...rows]),
    table(reasons.map((reason) => [dim(reason), dim(keepReasons[reason])])),
  );
}

async function list(invocation: Invocation, taskId: string): Promise<void> {
  const assets = await listAllAssets(await invocation.broker(), taskId);
  invocation.report({ assets }, () => describeAssets(assets));
}

async function show(invocation: Invocation, taskId: string, name: string): Promise<void> {
  const broker = await invocation.broker();
  const { bytes, mediaType, masked } = await broker.call('assets.prepare', { taskId, name });
  if (!invocation.json && !process.stdout.isTTY) return pipeBytes(readAsset(broker, taskId, name));
  const isImage = mediaType.startsWith('image/');
  if (bytes > MAX_SHOWN_BYTES || (isImage && !invocation.json)) {
    const cause = isImage ? 'an image' : `larger than ${describeSize(MAX_SHOWN_BYTES)}`;
    throw new ForgeError('INVALID_INPUT', `"${name}" is ${cause}.`, { detail: 'Save it with "assets export".' });
  }
  const content = (await buffer(readAsset(broker, taskId, name))).toString(isImage ? 'base64' : 'utf8');
  invocation.report({ name, mediaType, masked, [isImage ? 'base64' : 'text']: content }, () =>
    mediaType === 'text/x-diff' ? colourPatch(content) : stripVTControlCharacters(content).trimEnd(),
  );
}

async function save(invocation: Invocation, id: string, name: string, options: ExportOptions): Promise<void> {
  const broker = await invocation.broker();
  const { id: taskId } = await broker.call('tasks.get', { taskId: id });
  const { path: copy, bytes, masked } = await broker.call('assets.prepare', { taskId, name });
  const file = path.resolve(options.output ?? exportName(taskId, name));
  await fs
    .copyFile(copy, file, options.force ? 0 : constants.COPYFILE_EXCL)
    .catch((error: unknown) => refuseExisting(file, error));
  invocation.report({ path: file, bytes, masked }, () =>
    lines(`Wrote ${oneLine(file)} (${describeSize(bytes)}).`, masked && yellow(MASKED_NOTE)),
  );
}

async function printPath(invocation: Invocation, taskId: string, name: string): Promise<void> {
  const copy = await (await invocation.broker()).call('assets.prepare', { taskId, name });
  invocation.report(copy, () => copy.path);
}

async function remove(invocation: Invocation, taskId: string, name: string, { yes }: { yes?: boolean }): Promise<void> {
  if (!yes && !invocation.interactive) throw new UsageError('Deleting cannot be undone.', 'Add --yes to go on.');
  const broker = await invocation.broker();
  if (!yes && !(await agrees(`Delete ${oneLine(name)} for good?`))) return print('Nothing was deleted.');
  await broker.call('assets.delete', { taskId, name });
  invocation.report({ deleted: name }, () => `Deleted ${name}.`);
}

function withOutput(command: Command, fallback: string): Command {
  return command
    .option('-o, --output <file>', `where to save it (default: ${fallback})`)
    .option('--force', 'replace the file if it exists');
}

export function addAssetCommands(program: Command): void {
  const assets = program.command('assets').description("a task's plan, reports, patch, logs and attachments");
  const ofTask = (name: string, description: string): Command =>
    assets.command(name).description(description).argument('<id>', TASK_ID_HELP);
  const ofAsset = (name: string, description: string): Command =>
    ofTask(name, description).argument('<name>', NAME_HELP);

  ofTask('list', "list a task's assets, and why some cannot be deleted").action(action(list));
  ofAsset('show', 'print one, with secrets masked').action(action(show));
  withOutput(ofAsset('export', 'save one, with secrets masked'), 'forgepilot-<id>-<name> in the current folder').action(
    action(save),
  );
  ofAsset('path', 'print the path of its masked copy').action(action(printPath));
  ofAsset('delete', 'delete one that nothing needs any more').option('--yes', 'do not ask').action(action(remove));
  withOutput(ofTask('markdown', 'the whole task as Markdown'), 'standard output').action(
    action((invocation, id: string, options: ExportOptions) =>
      options.output ? save(invocation, id, WHOLE_TASK_NAME, options) : show(invocation, id, WHOLE_TASK_NAME),
    ),
  );
}
