import { text } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ModelDraft, ModelOverview } from '@shared/api/models';
import type { ConnectionTest, Prices } from '@shared/domain/model';
import { type Provider, providers } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { resolveOptions } from '../drive/ask';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { askLine } from '../terminal/prompt';
import { dim, duration, green, lines, oneLine, table, yellow } from '../terminal/text';
import { typed } from '../views/next-steps';
import { describeQuestion } from '../views/task';
import { wholeNumber } from './options';

interface AddOptions {
  provider?: Provider;
  url?: string;
  name?: string;
  contextWindow?: number;
  prices?: Prices;
  keyStdin?: boolean;
  keyFromEnv?: boolean;
  test: boolean;
}

type Server = Omit<ModelDraft, 'model' | 'contextWindow' | 'prices'>;

function parsePrices(given: string): Prices {
  const [, input, output] = /^(\d*\.?\d+)\/(\d*\.?\d+)$/.exec(given) ?? [];
  if (output === undefined) throw new InvalidArgumentError('Give two numbers, such as 0.25/2.');
  return { input: Number(input), output: Number(output) };
}

function describeOverview({ profiles, active, defaultProfile }: ModelOverview): string {
  const rows = profiles.map(({ name, provider, model, baseUrl, keySource }) =>
    [name === defaultProfile ? green('*') : '', name, provider, model, baseUrl, keySource].map(oneLine),
  );
  return lines(
    rows.length > 0 && table([['', 'NAME', 'PROVIDER', 'MODEL', 'URL', 'KEY'].map(dim), ...rows]),
    active?.source === 'environment' && `New tasks use ${active.model}, which the FORGEPILOT_* variables name.`,
    !active && `No model is in use. Add one with: ${typed('models add')}`,
  );
}

function describeTest({ latencyMs, callsTools }: ConnectionTest): string {
  const answered = `The model answered in ${duration(latencyMs)}`;
  return callsTools
    ? `${green('✓')} ${answered}, and calls tools.`
    : `${yellow('!')} ${answered}, but did not call a tool. Tasks need a model that does.`;
}

async function ask(question: string, hidden = false): Promise<string> {
  const answer = await askLine(`${question} ${dim('›')}`, { hidden });
  if (answer === null) throw new ForgeError('CANCELLED', 'No model was added.', { recoverable: true });
  return answer;
}

async function chooseServer(invocation: Invocation, { provider, url }: AddOptions): Promise<Server> {
  if (url !== undefined) return { provider: provider ?? 'openai', baseUrl: url };
  if (provider !== 'openai') {
    const { baseUrl, models } = await (await invocation.broker()).call('models.findOllama', {});
    if (models || provider === 'ollama') return { provider: 'ollama', baseUrl };
    if (invocation.interactive) print(`No Ollama answers at ${baseUrl}.`);
  }
  if (invocation.interactive) {
    return { provider: 'openai', baseUrl: await ask('The URL of an OpenAI-compatible server, ending in /v1') };
  }
  throw new UsageError('No model server was named or found.', 'Start Ollama, or give a server with --url.');
}

async function chooseKey(invocation: Invocation, server: Server, options: AddOptions): Promise<Partial<Server>> {
  if (options.keyFromEnv) return { keyFromEnvironment: true };
  if (options.keyStdin && !process.stdin.isTTY) {
    const apiKey = (await text(process.stdin)).trim();
    if (!apiKey) throw new UsageError('Standard input holds no key.', 'Pipe the key in, or leave out --key-stdin.');
    return { apiKey };
  }
  if (!options.keyStdin && (!invocation.interactive || server.provider === 'ollama')) return {};
  const { keychainAvailable } = await (await invocation.broker()).call('models.overview', {});
  if (keychainAvailable) return { apiKey: (await ask('Its key, or nothing if it needs none', true)) || undefined };
  print(
    yellow('This system has no keychain. If the server needs a key, set FORGEPILOT_API_KEY and add --key-from-env.'),
  );
  return {};
}

async function chooseModel(invocation: Invocation, server: Server): Promise<string> {
  const options = await (await invocation.broker()).call('models.offered', server);
  print(describeQuestion({ text: `Models at ${server.baseUrl}`, options }));
  return resolveOptions(await ask("A number, or a model's name"), options);
}

async function add(invocation: Invocation, named: string | undefined, options: AddOptions): Promise<void> {
  if (named === undefined && !invocation.interactive) {
    throw new UsageError('No model was named.', `For example: ${typed('models add qwen3-coder')}`);
  }
  const address = await chooseServer(invocation, options);
  const server = { ...address, ...(await chooseKey(invocation, address, options)) };
  const model = named ?? (await chooseModel(invocation, server));
  const draft = { ...server, model, contextWindow: options.contextWindow, prices: options.prices };
  const broker = await invocation.broker();
  if (options.test && invocation.interactive) print(dim('Sending a test request…'));
  const test = options.test ? await broker.call('models.test', { draft }) : null;
  const overview = await broker.call('models.save', { draft, name: options.name });
  invocation.report({ ...overview, test }, () => lines(test && describeTest(test), describeOverview(overview)));
}

async function list(invocation: Invocation): Promise<void> {
  const overview = await (await invocation.broker()).call('models.overview', {});
  invocation.report(overview, () => describeOverview(overview));
}

async function change(invocation: Invocation, method: 'models.use' | 'models.remove', name: string): Promise<void> {
  const overview = await (await invocation.broker()).call(method, { name });
  invocation.report(overview, () => describeOverview(overview));
}

async function test(invocation: Invocation, name: string | undefined): Promise<void> {
  const result = await (await invocation.broker()).call('models.test', { name });
  invocation.report(result, () => describeTest(result));
}

export function addModelCommands(program: Command): void {
  const models = program.command('models').description('choose the model that tasks use');
  models.command('list').description('list the saved models').action(action(list));
  models
    .command('add')
    .description('test a model, save it and use it from now on')
    .argument('[model]', "the server's name for it; on a terminal you can pick from a list")
    .addOption(new Option('--provider <kind>', 'openai with --url, else ollama').choices(providers))
    .option('--url <url>', "the server; for openai it ends in /v1 (default: Ollama's address)")
    .option('--name <name>', "what to save it as (default: the model's name)")
    .option('--context-window <tokens>', 'in place of what the server reports', wholeNumber())
    .option('--prices <input/output>', 'dollars for a million tokens, such as 3/15; cost limits need them', parsePrices)
    .addOption(new Option('--key-stdin', 'read the key from standard input, for the keychain').conflicts('keyFromEnv'))
    .option('--key-from-env', 'take the key from FORGEPILOT_API_KEY each time, and store none')
    .option('--no-test', 'save it without a test request')
    .action(action(add));
  models
    .command('use')
    .description('use a saved model from now on')
    .argument('<name>')
    .action(action((invocation, name: string) => change(invocation, 'models.use', name)));
  models
    .command('remove')
    .description('forget a saved model and its key')
    .argument('<name>')
    .action(action((invocation, name: string) => change(invocation, 'models.remove', name)));
  models
    .command('test')
    .description('send one small request')
    .argument('[name]', 'a saved model (default: the one in use)')
    .action(action(test));
}
