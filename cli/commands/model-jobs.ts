import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import type { ModelJob } from '@shared/api/models';
import { action, type Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { printToStderr } from '../terminal/output';
import { green, lines, oneLine, paragraphs } from '../terminal/text';
import { describeCheck } from '../views/models';
import { asArgument, describeSteps } from '../views/next-steps';

const POLL_MS = 300;
/** A download prints a line for each such step. */
const PERCENT_STEP = 5;

function describeProgress({ kind, stage, done, total }: ModelJob): string {
  if (total === 0) return oneLine(stage);
  if (kind === 'check')
    return `Measuring ${stage === 'toolCalls' ? 'tool calls' : oneLine(stage)}: ${done} of ${total}`;
  const percent = Math.floor((done / total) * (100 / PERCENT_STEP)) * PERCENT_STEP;
  return `${oneLine(stage)}: ${percent}% of ${(total / 1e6).toFixed(1)} MB`;
}

/** Tells of the progress on standard error, and cancels the job at Ctrl-C. */
async function follow<Value>(invocation: Invocation, start: (jobId: string) => Promise<Value>): Promise<Value> {
  const broker = await invocation.broker();
  const jobId = randomUUID();
  const stopListening = onInterrupt(() => void broker.call('models.cancel', { jobId }).catch(() => {}));
  const work = start(jobId).finally(stopListening);
  for (let shown = ''; !invocation.json;) {
    if (await Promise.race([work, sleep(POLL_MS, null, { ref: false })])) break;
    const job = (await broker.call('models.jobs', {})).find(({ id }) => id === jobId);
    const line = job ? describeProgress(job) : '';
    if (line && line !== shown) printToStderr((shown = line));
  }
  return work;
}

async function pull(
  invocation: Invocation,
  model: string,
  { profile, url }: { profile?: string; url?: string },
): Promise<void> {
  const broker = await invocation.broker();
  const pulled = await follow(invocation, (jobId) =>
    broker.call('models.pull', { jobId, model, profile, baseUrl: url }),
  );
  const add = `models add ${asArgument(pulled.model)} --provider ollama --url ${asArgument(pulled.baseUrl)}`;
  invocation.report(pulled, () =>
    lines(`${green('✓')} Ollama now has ${oneLine(pulled.model)}.`, describeSteps([[add, 'use it']])),
  );
}

async function check(invocation: Invocation, name: string | undefined): Promise<void> {
  const broker = await invocation.broker();
  const result = await follow(invocation, (jobId) => broker.call('models.check', { jobId, name }));
  invocation.report(result, () =>
    paragraphs(
      describeCheck(result.check),
      result.profile === null
        ? 'Nothing is stored of a model that the variables name. Save it, and check it again, for tasks to go by this.'
        : `Tasks on ${oneLine(result.profile)} go by this from now on.`,
    ),
  );
}

export function addModelJobCommands(models: Command): void {
  models
    .command('pull')
    .description('have Ollama download a model; Ctrl-C cancels')
    .argument('<model>', "its name in Ollama's library")
    .option('--url <url>', 'the Ollama server (default: OLLAMA_HOST)')
    .addOption(new Option('--profile <name>', 'the server of this saved model').conflicts('url'))
    .action(action(pull));
  models
    .command('check')
    .description("measure a model's usable context, tool calls and edits, and fit tasks to it")
    .argument('[name]', 'a saved model (default: that of the variables, or the default one)')
    .action(action(check));
}
