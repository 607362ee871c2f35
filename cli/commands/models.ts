import { type Command, Option } from 'commander';
import type { HeaderDraft, ModelDraft, ModelOverview, ServerDraft } from '@shared/api/models';
import type { ModelProfile } from '@shared/domain/model';
import { modelPresets } from '@shared/domain/model-presets';
import { ForgeError } from '@shared/errors';
import { resolveOptions } from '../drive/ask';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { askLine } from '../terminal/prompt';
import { dim, lines, yellow } from '../terminal/text';
import { describeOverview, describePresets, describeProfile, describeTest } from '../views/models';
import { typed } from '../views/next-steps';
import { describeQuestion } from '../views/task';
import { addModelJobCommands } from './model-jobs';
import { clearableFields, draftFields, type ProfileOptions, readKey, withProfileOptions } from './model-options';
import { addModelRoutingCommands } from './model-routing';

interface AddOptions extends ProfileOptions {
  name?: string;
  test: boolean;
  use: boolean;
}

interface EditOptions extends ProfileOptions {
  model?: string;
  clear?: string[];
}

type Address = Pick<ServerDraft, 'provider' | 'baseUrl'>;

/** Asks again after a bare Enter, except for a key, which a server may not need. */
async function ask(question: string, isKey = false): Promise<string> {
  for (;;) {
    const answer = await askLine(`${question} ${dim('›')}`, { hidden: isKey });
    if (answer === null) throw new ForgeError('CANCELLED', 'No model was added.', { recoverable: true });
    if (answer || isKey) return answer;
  }
}

async function chooseServer(
  invocation: Invocation,
  { provider, baseUrl, preset }: Partial<ModelDraft>,
): Promise<Address> {
  if (baseUrl !== undefined) return { provider: provider ?? 'openai', baseUrl };
  const known = preset ?? (provider === 'openai' ? undefined : provider);
  if (known && known !== 'ollama') return { provider: provider ?? 'openai', baseUrl: modelPresets[known].baseUrl };
  if (provider !== 'openai') {
    const found = await (await invocation.broker()).call('models.findOllama', {});
    if (found.models || provider === 'ollama') return { provider: 'ollama', baseUrl: found.baseUrl };
    if (invocation.interactive) print(`No Ollama answers at ${found.baseUrl}.`);
  }
  if (invocation.interactive) {
    return { provider: 'openai', baseUrl: await ask('The URL of an OpenAI-compatible server, ending in /v1') };
  }
  throw new UsageError('No model server was named or found.', 'Start Ollama, or give a server with --url or --preset.');
}

async function chooseKey(
  invocation: Invocation,
  { provider }: Address,
  options: AddOptions,
): Promise<string | undefined> {
  if (options.keyStdin) return readKey();
  if (options.keyFromEnv || options.keyEnv || !invocation.interactive || provider === 'ollama') return undefined;
  const { keychainAvailable } = await (await invocation.broker()).call('models.overview', {});
  if (keychainAvailable) return (await ask('Its key, or nothing if it needs none', true)) || undefined;
  print(yellow('This system has no keychain. If the server needs a key, put it in a variable and add --key-env NAME.'));
  return undefined;
}

async function chooseModel(invocation: Invocation, draft: Omit<ModelDraft, 'model'>): Promise<string> {
  const { provider, baseUrl, apiKey, keyFromEnvironment, keyVariable, headers, preset, proxy } = draft;
  const server = { provider, baseUrl, apiKey, keyFromEnvironment, keyVariable, headers, preset, proxy };
  const options = await (await invocation.broker()).call('models.offered', server);
  print(describeQuestion({ text: `Models at ${baseUrl}`, options }));
  return resolveOptions(await ask("A number, or a model's name"), options);
}

async function add(invocation: Invocation, named: string | undefined, options: AddOptions): Promise<void> {
  if (named === undefined && !invocation.interactive) {
    throw new UsageError('No model was named.', `For example: ${typed('models add qwen3-coder')}`);
  }
  const fields = draftFields(options);
  const address = await chooseServer(invocation, fields);
  const server = { ...fields, ...address, apiKey: await chooseKey(invocation, address, options) };
  const draft = { ...server, model: named ?? (await chooseModel(invocation, server)) };
  const broker = await invocation.broker();
  if (options.test && invocation.interactive) print(dim('Sending a test request…'));
  const test = options.test ? await broker.call('models.test', { draft, name: options.name || undefined }) : null;
  const overview = await broker.call('models.save', { draft, name: options.name, use: options.use && undefined });
  invocation.report({ ...overview, test }, () => lines(test && describeTest(test), describeOverview(overview)));
}

function profileIn({ profiles }: ModelOverview, name: string): ModelProfile {
  const profile = profiles.find((saved) => saved.name === name);
  if (profile) return profile;
  throw new ForgeError('INVALID_INPUT', `There is no saved model "${name}".`, {
    detail: '"forgepilot models list" shows the saved ones.',
  });
}

/** The given ones take the place of those of their name, and the others stay. */
function withKeptHeaders({ headers }: ModelProfile, given: HeaderDraft[]): HeaderDraft[] {
  const names = given.map(({ name }) => name.toLowerCase());
  return [...headers.filter(({ name }) => !names.includes(name.toLowerCase())).map(({ name }) => ({ name })), ...given];
}

async function edit(invocation: Invocation, name: string, options: EditOptions): Promise<void> {
  const clear = (options.clear ?? []).flatMap((word) => clearableFields[word] ?? []);
  const changes = {
    ...draftFields(options),
    model: options.model,
    apiKey: options.keyStdin ? await readKey() : undefined,
  };
  if (clear.length === 0 && Object.values(changes).every((value) => value === undefined))
    throw new UsageError('No change was named.', `${typed('models edit --help')} lists what can be changed.`);
  const broker = await invocation.broker();
  if (changes.headers && !clear.includes('headers'))
    changes.headers = withKeptHeaders(profileIn(await broker.call('models.overview', {}), name), changes.headers);
  const overview = await broker.call('models.edit', { name, changes, clear });
  invocation.report(overview, () => describeProfile(profileIn(overview, name)));
}

async function list(invocation: Invocation): Promise<void> {
  const overview = await (await invocation.broker()).call('models.overview', {});
  invocation.report(overview, () => describeOverview(overview));
}

async function show(invocation: Invocation, name: string): Promise<void> {
  const profile = profileIn(await (await invocation.broker()).call('models.overview', {}), name);
  invocation.report(profile, () => describeProfile(profile));
}

function presets(invocation: Invocation): Promise<void> {
  const known = Object.entries(modelPresets).map(([name, preset]) => ({ name, ...preset }));
  return Promise.resolve(invocation.report({ presets: known }, describePresets));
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
  const models = program.command('models').description('choose the models that tasks use');
  models.command('list').description('list the saved models').action(action(list));
  models.command('show').description('print all of a saved model').argument('<name>').action(action(show));
  models.command('presets').description('list the servers that --preset knows').action(action(presets));
  withProfileOptions(models.command('add'))
    .description("test a model, save it and use it from now on; with no --url or --preset, it is Ollama's")
    .argument('[model]', "the server's name for it; on a terminal you can pick from a list")
    .option('--name <name>', "what to save it as (default: the model's name)")
    .option('--no-test', 'save it without a test request')
    .option('--no-use', 'save it without making it the default')
    .action(action(add));
  withProfileOptions(models.command('edit'))
    .description('change what is named of a saved model')
    .argument('<name>')
    .option('--model <model>', "the server's name for it")
    .addOption(new Option('--clear <field...>', 'unset these').choices(Object.keys(clearableFields)))
    .action(action(edit));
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
    .argument('[name]', 'a saved model (default: that of the variables, or the default one)')
    .action(action(test));
  addModelJobCommands(models);
  addModelRoutingCommands(models);
}
