import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, type Command } from 'commander';
import { formatBytes } from '@shared/domain/disk-use';
import type { Omission } from '@shared/domain/project-index';
import { defaultWeights } from '@shared/domain/ranking';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { dim, lines, oneLine, table } from '../terminal/text';
import { describeIndex, describeState, omissionNames, summariseIndex } from '../views/project-index';
import { collect } from './options';

const POLL_MS = 300;
const MAX_WEIGHT = 100;

/** Keeps one line of a terminal up to date. Returns a function that takes it away. */
function showProgress(broker: Broker, projectId: string): () => void {
  const { stderr } = process;
  const done = new AbortController();
  const show = (text: string): void => {
    stderr.cursorTo(0);
    stderr.write(text.slice(0, (stderr.columns || 80) - 1));
    stderr.clearLine(1);
  };
  const poll = async (): Promise<void> => {
    for (;;) {
      await sleep(POLL_MS, null, { signal: done.signal });
      const status = await broker.call('index.status', { projectId });
      if (!done.signal.aborted) show(`${describeState(status)} (Ctrl-C pauses)`);
    }
  };
  poll().catch(() => {});
  return () => {
    done.abort();
    show('');
  };
}

async function update(invocation: Invocation, { rebuild }: { rebuild?: boolean }): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const hideProgress = process.stderr.isTTY && !invocation.json ? showProgress(broker, projectId) : undefined;
  let stopListening: (() => void) | undefined;
  const refusedPause = new Promise<never>((_resolve, reject) => {
    stopListening = onInterrupt(() => void broker.call('index.pause', { projectId }).catch(reject));
  });
  const status = await Promise.race([broker.call('index.update', { projectId, rebuild }), refusedPause]).finally(() => {
    stopListening?.();
    hideProgress?.();
  });
  invocation.report(status, () => summariseIndex(status));
}

async function status(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const found = await broker.call('index.status', { projectId });
  invocation.report(found, () => describeIndex(found));
}

async function pause(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const paused = await broker.call('index.pause', { projectId });
  invocation.report(paused, () => `${describeState(paused)}.`);
}

async function omitted(invocation: Invocation, reason: Omission): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  let page = await broker.call('index.omitted', { projectId, reason });
  const { files } = page;
  while (page.next !== null) {
    page = await broker.call('index.omitted', { projectId, reason, cursor: page.next });
    files.push(...page.files);
  }
  const rows = files.map(({ path, bytes }) => [dim(formatBytes(bytes, 'en')), oneLine(path)]);
  invocation.report({ files }, () => table(rows) || 'No file is left out for that reason.');
}

async function ignore(invocation: Invocation, options: { add?: string[]; remove?: string[] }): Promise<void> {
  const { add = [], remove = [] } = options;
  const { broker, projectId } = await findProject(invocation);
  let { excluded } = await broker.call('index.settings', { projectId });
  const unknown = remove.find((rule) => !excluded.includes(rule));
  if (unknown !== undefined) {
    throw new ForgeError('INVALID_INPUT', `This project has no rule "${unknown}".`, {
      detail: '"forgepilot index ignore" lists its rules.',
    });
  }
  if (add.length + remove.length > 0) {
    // The last rule that matches wins, so one that is added again moves to the end.
    const kept = excluded.filter((rule) => !remove.includes(rule) && !add.includes(rule));
    ({ excluded } = await broker.call('index.configure', { projectId, changes: { excluded: [...kept, ...add] } }));
  }
  invocation.report(
    { excluded },
    () => lines(...excluded.map(oneLine)) || 'This project has no ignore rules of its own.',
  );
}

function parseWeight(change: string): [string, number] {
  const [, name = '', value] = /^(\w+)=(\d*\.?\d+)$/.exec(change) ?? [];
  if (Object.hasOwn(defaultWeights, name) && Number(value) <= MAX_WEIGHT) return [name, Number(value)];
  throw new UsageError(
    `"${change}" does not set a weight.`,
    `Write NAME=NUMBER, with a number from 0 to ${MAX_WEIGHT} and one of: ${Object.keys(defaultWeights).join(', ')}.`,
  );
}

async function weights(invocation: Invocation, changes: string[], { reset }: { reset?: boolean }): Promise<void> {
  const given = Object.fromEntries(changes.map(parseWeight));
  const { broker, projectId } = await findProject(invocation);
  let settings = await broker.call('index.settings', { projectId });
  if (reset || changes.length > 0) {
    const chosen = { ...(reset ? {} : settings.weights), ...given };
    settings = await broker.call('index.configure', { projectId, changes: { weights: chosen } });
  }
  const inForce: Record<string, number> = { ...defaultWeights, ...settings.weights };
  const rows = Object.entries(defaultWeights).map(([name, usual]) => [
    name,
    String(inForce[name]),
    inForce[name] === usual ? '' : dim(`default ${usual}`),
  ]);
  invocation.report({ weights: inForce }, () => table(rows));
}

export function addIndexCommands(program: Command): void {
  const index = program
    .command('index')
    .description('bring the index up to date, or see and set what it holds')
    .option('--rebuild', 'delete the index and build it again')
    .action(action(update));
  index.command('status').description('print its state, size and problems').action(action(status));
  index.command('pause').description('stop indexing, and keep what is done').action(action(pause));
  index
    .command('omitted')
    .description('list the files whose text is left out')
    .addArgument(new Argument('<reason>').choices(Object.keys(omissionNames)))
    .action(action(omitted));
  index
    .command('ignore')
    .description("print or change the project's own ignore rules")
    .option('--add <rule>', 'in gitignore syntax; it holds for tracked files too (repeatable)', collect)
    .option('--remove <rule>', 'as it is listed (repeatable)', collect)
    .action(action(ignore));
  index
    .command('weights')
    .description('print or change how much each sign counts in "context"')
    .argument('[name=number...]', '0 turns a sign off')
    .option('--reset', 'go back to the defaults')
    .action(action(weights));
}
