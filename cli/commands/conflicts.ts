import { isUtf8 } from 'node:buffer';
import fs from 'node:fs/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { readArtifact } from '@shared/api/paging';
import type { ConflictSides, Resolution } from '@shared/domain/changes';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { artifactText } from '../drive/patch';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { inProject } from '../project-path';
import { pipeBytes, printJson, printToStderr, write } from '../terminal/output';
import { oneLine, paragraphs } from '../terminal/text';
import { refuseUnreadable } from '../uploads';
import { asArgument, describeSteps, shortId, type Step, typed } from '../views/next-steps';
import { collect, TASK_ID_HELP } from './options';

/** Short enough to copy, and no two versions of a file will share it by chance. */
const SHORT_HASH_LENGTH = 12;
/** The most that the broker takes as a resolution. */
const MAX_RESOLVED_MB = 2;

const sideNames = ['base', 'current', 'proposed', 'merged'] as const;
type SideName = (typeof sideNames)[number];

export interface ResolveOptions {
  theirs?: string[];
  resolved?: string[];
  against?: string[];
}

function invalid(message: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', message, { detail: `Nothing was written. ${detail}` });
}

function whyAbsent({ notShown }: ConflictSides, side: SideName): string {
  if (notShown) return notShown === 'binary' ? 'it is binary' : 'it is too large';
  return side === 'merged' ? 'one side lacks the file, or is not UTF-8 text' : 'the file does not exist on that side';
}

function describeWaysOut(task: Task, path: string, { merged, currentHash }: ConflictSides): string {
  const [id, against] = [shortId(task), `--against ${currentHash.slice(0, SHORT_HASH_LENGTH)}`];
  const edit: Step = [`apply ${id} --resolved ${asArgument(`${path}=FILE`)} ${against}`, 'write FILE in its place'];
  return describeSteps([
    ...(merged ? [edit] : []),
    [`apply ${id} --theirs ${asArgument(path)} ${against}`, "replace your file with the task's"],
    [`choose ${id} --reject ${asArgument(path)}`, 'keep your file'],
    [`update ${id}`, 'have the model redo it on your files'],
  ]);
}

/** Standard output holds the file alone, so that it can be saved and edited. */
async function conflict(invocation: Invocation, id: string, file: string, { side }: { side: SideName }): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId: id });
  const path = inProject(task, file);
  const sides = await broker.call('tasks.conflict', { taskId: task.id, path });
  const { [side]: artifact, notShown = null, currentHash } = sides;
  if (invocation.json) {
    const text = artifact && (await artifactText(broker, task.id, artifact));
    return printJson({ path, side, text, notShown, currentHash });
  }
  if (artifact && process.stdout.isTTY) write(await artifactText(broker, task.id, artifact));
  else if (artifact) await pipeBytes(readArtifact(broker, task.id, artifact));
  const absence = !artifact && `There is no ${side} text of ${oneLine(path)}: ${whyAbsent(sides, side)}.`;
  printToStderr(`\n${paragraphs(absence, describeWaysOut(task, path, sides))}`);
}

async function readResolved(file: string): Promise<string> {
  const stats = await fs.stat(file).catch((error: unknown) => refuseUnreadable(file, error));
  if (!stats.isFile()) throw invalid(`"${file}" is not a file.`, 'Save the resolved text to one.');
  if (stats.size > MAX_RESOLVED_MB * 1024 * 1024) {
    throw invalid(`"${file}" is over ${MAX_RESOLVED_MB} MB.`, 'Use --theirs, or leave the file out.');
  }
  const bytes = await fs.readFile(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw invalid(`"${file}" is not UTF-8 text.`, 'Save it as UTF-8.');
  const text = new TextDecoder().decode(bytes);
  // A redirection leaves an empty file even when its command fails.
  if (!text) throw invalid(`"${file}" is empty.`, 'Save the resolved text to it.');
  return text;
}

/** A marker that either version has itself belongs to the file. */
async function refuseMarkers(
  broker: Broker,
  task: Task,
  file: string,
  text: string,
  sides: ConflictSides,
): Promise<void> {
  const versions = [sides.current, sides.proposed].filter((artifact) => artifact !== null);
  const texts = await Promise.all(versions.map((artifact) => artifactText(broker, task.id, artifact)));
  const ownLines = new Set(texts.flatMap((version) => version.split(/\r\n?|\n/)));
  const row = text.split(/\r\n?|\n/).findIndex((line) => /^([<|>])\1{6}( |$)/.test(line) && !ownLines.has(line));
  if (row >= 0)
    throw invalid(`"${file}" still has a conflict marker on line ${row + 1}.`, 'Settle it, then try again.');
}

/** Either name may hold "=", so the split is the one that leaves a changed file on the left. */
function splitResolved(task: Task, pair: string): { path: string; file: string } {
  for (const { index } of pair.matchAll(/=/g)) {
    const [named, file] = [inProject(task, pair.slice(0, index)), pair.slice(index + 1)];
    if (file && task.changes.some(({ path, from }) => [path, from].includes(named))) return { path: named, file };
  }
  throw new UsageError(`"${pair}" is not PATH=FILE with a path that the task changes.`, '"show" lists its files.');
}

/** A hash covers its file's path, so the hashes may come in any order. The broker checks each again as it writes. */
export async function readResolutions(
  broker: Broker,
  task: Task,
  { theirs = [], resolved = [], against = [] }: ResolveOptions,
): Promise<Resolution[]> {
  const wanted: { path: string; file?: string }[] = [
    ...theirs.map((file) => ({ path: inProject(task, file) })),
    ...resolved.map((pair) => splitResolved(task, pair)),
  ];
  if (wanted.length !== against.length) {
    const detail = `"${typed(`conflict ${shortId(task)} PATH`)}" shows the file and gives its hash.`;
    throw new UsageError('Each --theirs and --resolved needs one --against HASH.', detail);
  }
  const resolutions: Resolution[] = [];
  for (const { path, file } of wanted) {
    const sides = await broker.call('tasks.conflict', { taskId: task.id, path });
    const { currentHash } = sides;
    if (resolutions.some((earlier) => earlier.currentHash === currentHash)) {
      throw new UsageError(`${path} is resolved twice.`, 'Name it once.');
    }
    if (!against.some((hash) => currentHash.startsWith(hash))) {
      const message = `${path} has changed since you looked at it, or no --against is its hash.`;
      throw new ForgeError('PATCH_CONFLICT', message, { recoverable: true, context: { paths: [path] } });
    }
    const text = file && (await readResolved(file));
    if (file && text) await refuseMarkers(broker, task, file, text, sides);
    resolutions.push({ path, currentHash, text });
  }
  return resolutions;
}

function collectHash(value: string, earlier?: string[]): string[] {
  if (value.length < SHORT_HASH_LENGTH || !/^[\da-f]+$/i.test(value)) {
    throw new InvalidArgumentError(
      `It must be at least ${SHORT_HASH_LENGTH} characters of the hash that "conflict" gives.`,
    );
  }
  return collect(value.toLowerCase(), earlier);
}

export function addResolveOptions(apply: Command): void {
  apply
    .option('--theirs <path>', "settle a conflict with the task's version (repeatable)", collect)
    .option('--resolved <path=file>', 'settle a conflict with the text of a file (repeatable)', collect)
    .option('--against <hash>', 'for each of those, the hash that "conflict" gave', collectHash);
}

export function addConflictCommand(program: Command): void {
  program
    .command('conflict')
    .description('print a file that conflicts, and how to settle it')
    .argument('<id>', TASK_ID_HELP)
    .argument('<path>', 'relative to the project')
    .addOption(new Option('--side <side>', 'the version to print').choices(sideNames).default('merged'))
    .action(action(conflict));
}
