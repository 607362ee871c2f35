import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SemanticStatus } from '@shared/api/semantic';
import { type Provider, providers } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { print, printToStderr } from '../terminal/output';
import { agrees } from '../terminal/prompt';
import { dim, green, lines, oneLine, paragraphs } from '../terminal/text';
import { readStandardInput } from '../uploads';
import { asArgument, describeSteps } from '../views/next-steps';
import { describeChunks, describeConsent, describeProgress, describeSemantic } from '../views/semantic';
import { readKey } from './model-options';
import { wholeNumber } from './options';

const PROGRESS_MS = 2000;

interface AddOptions {
  provider?: Provider;
  url?: string;
  name?: string;
  price?: number;
  keyStdin?: boolean;
  keyFromEnv?: boolean;
}

function parsePrice(given: string): number {
  if (!/^\d*\.?\d+$/.test(given)) throw new InvalidArgumentError('Give a number, such as 0.02.');
  return Number(given);
}

async function add(invocation: Invocation, model: string, options: AddOptions): Promise<void> {
  const { url, provider = url === undefined ? 'ollama' : 'openai', price } = options;
  if (url === undefined && provider === 'openai')
    throw new UsageError('No model server was named.', 'Give it with --url.');
  const broker = await invocation.broker();
  const draft = {
    provider,
    baseUrl: url ?? (await broker.call('models.findOllama', {})).baseUrl,
    model,
    apiKey: options.keyStdin ? await readKey() : undefined,
    keyFromEnvironment: options.keyFromEnv,
    prices: price ? { input: price, output: 0 } : undefined,
  };
  const saved = await broker.call('semantic.addProfile', { draft, name: options.name });
  invocation.report(saved, () =>
    lines(
      `${green('✓')} The model makes embeddings, and is saved as ${oneLine(saved.name)}.`,
      describeSteps([[`semantic on ${asArgument(saved.name)}`, "send this project's code to it"]]),
    ),
  );
}

async function show(invocation: Invocation, method: 'semantic.status' | 'semantic.disable'): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const status = await broker.call(method, { projectId });
  invocation.report(status, () => describeSemantic(status));
}

async function turnOn(invocation: Invocation, given: string | undefined, { yes }: { yes?: boolean }): Promise<void> {
  const [project, broker] = [await invocation.openProject(), await invocation.broker()];
  const { profiles, routing } = await broker.call('models.overview', {});
  const name = given ?? routing.assignments.embedding;
  if (name === undefined)
    throw new UsageError('No model was named.', 'Name one, or assign one with "forgepilot models assign embedding".');
  const profile = profiles.find((saved) => saved.name === name);
  if (!profile) {
    throw new ForgeError('INVALID_INPUT', `There is no saved model "${name}".`, {
      detail: '"forgepilot models list" shows the saved ones, and "forgepilot semantic add" saves one.',
    });
  }
  if (!yes && !invocation.interactive) {
    const message = `This sends the code in ${project.path} to ${profile.baseUrl}, and nobody is here to ask.`;
    throw new UsageError(message, 'Add --yes to agree.');
  }
  if (!invocation.json) print(`${describeConsent(project.path, profile)}\n`);
  if (!yes && !(await agrees('Turn semantic search on?')))
    throw new ForgeError('CANCELLED', 'Nothing was sent.', { recoverable: true });
  const status = await broker.call('semantic.enable', { projectId: project.id, profile: name });
  invocation.report(status, () => describeSemantic(status));
}

/** Tells of the progress on standard error, whenever there is some. */
async function embedAll(invocation: Invocation): Promise<SemanticStatus> {
  const { broker, projectId } = await findProject(invocation);
  const updating = broker.call('semantic.update', { projectId });
  for (let shown = ''; !invocation.json;) {
    if (await Promise.race([updating, sleep(PROGRESS_MS, null, { ref: false })])) break;
    const line = describeProgress(await broker.call('semantic.status', { projectId }));
    if (line !== shown) printToStderr((shown = line));
  }
  return updating;
}

async function update(invocation: Invocation): Promise<void> {
  const status = await embedAll(invocation);
  invocation.report(status, () => describeSemantic(status));
}

async function search(invocation: Invocation, words: string[], { limit }: { limit?: number }): Promise<void> {
  const text = words.join(' ') === '-' ? await readStandardInput() : words.join(' ');
  const { broker, projectId } = await findProject(invocation);
  const chunks = await broker.call('semantic.search', { projectId, text, limit });
  const status = await broker.call('semantic.status', { projectId });
  const complete = status.chunks > 0 ? status.embedded === status.chunks : status.state === 'ready';
  invocation.report({ chunks, complete }, () =>
    paragraphs(describeChunks(chunks) || dim('Nothing was found.'), !complete && describeSemantic(status)),
  );
}

export function addSemanticCommands(program: Command): void {
  const semantic = program.command('semantic').description('find code by its meaning, with an embedding model');
  semantic
    .command('status', { isDefault: true })
    .description('show whether it is on, and how far it has come')
    .action(action((invocation) => show(invocation, 'semantic.status')));
  semantic
    .command('add')
    .description('test an embedding model and save it as a profile; tasks keep their own model')
    .argument('<model>', "the server's name for it")
    .addOption(new Option('--provider <kind>', 'openai with --url, else ollama').choices(providers))
    .option('--url <url>', "the server; for openai it ends in /v1 (default: Ollama's address)")
    .option('--name <name>', "what to save it as (default: the model's name)")
    .option('--price <dollars>', 'for a million tokens; the daily budget needs it', parsePrice)
    .addOption(new Option('--key-stdin', 'read the key from standard input, for the keychain').conflicts('keyFromEnv'))
    .option('--key-from-env', 'take the key from FORGEPILOT_API_KEY each time, and store none')
    .action(action(add));
  semantic
    .command('on')
    .description("send the project's code to a saved model's server, now and as it changes")
    .argument('[profile]', 'a saved model (default: the one assigned to embedding)')
    .option('--yes', 'do not ask first')
    .action(action(turnOn));
  semantic
    .command('off')
    .description('stop sending, and delete the vectors')
    .action(action((invocation) => show(invocation, 'semantic.disable')));
  semantic.command('update').description('embed what is missing, and wait for it').action(action(update));
  semantic
    .command('search')
    .description('list the chunks nearest in meaning')
    .argument('<text...>', '"-" reads standard input')
    .option('--limit <n>', 'at most this many (default: 10)', wholeNumber(200))
    .action(action(search));
}
