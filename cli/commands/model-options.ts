// The options that `models add` and `models edit` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Clearable, HeaderDraft, ModelDraft } from '@shared/api/models';
import type { Prices } from '@shared/domain/model';
import { modelPresets } from '@shared/domain/model-presets';
import { providers, reasoningLevels } from '@shared/domain/vocabulary';
import { UsageError } from '../exit-codes';
import { readSecret } from '../uploads';
import { collect, wholeNumber } from './options';

type Unrenamed = 'provider' | 'preset' | 'contextWindow' | 'prices' | 'proxy' | 'temperature' | 'reasoning';

export interface ProfileOptions extends Partial<
  Pick<ModelDraft, Unrenamed | 'retries' | 'concurrency' | 'vision' | 'compact'>
> {
  url?: string;
  maxOutput?: number;
  timeout?: number;
  tag?: string[];
  keyStdin?: boolean;
  keyFromEnv?: boolean;
  keyEnv?: string;
  header?: string[];
  headerEnv?: string[];
  plainHeader?: string[];
}

/** The words that `--clear` takes. */
export const clearableFields: Record<string, Clearable> = {
  key: 'apiKey',
  headers: 'headers',
  preset: 'preset',
  proxy: 'proxy',
  'context-window': 'contextWindow',
  'max-output': 'maxOutputTokens',
  temperature: 'temperature',
  reasoning: 'reasoning',
  timeout: 'timeoutSeconds',
  retries: 'retries',
  concurrency: 'concurrency',
  prices: 'prices',
  tags: 'tags',
  vision: 'vision',
  compact: 'compact',
  embeddings: 'embeddings',
};

const decimal = /^\d*\.?\d+$/;

function parsePrices(given: string): Prices {
  const parts = given.split('/');
  const [input, output, cacheRead, cacheWrite] = parts.map(Number);
  if (input === undefined || output === undefined || parts.length > 4 || !parts.every((part) => decimal.test(part)))
    throw new InvalidArgumentError('Give two numbers, such as 0.25/2, or four with the cache: 3/15/0.3/3.75.');
  return { input, output, cacheRead, cacheWrite };
}

function parseDecimal(given: string): number {
  if (!decimal.test(given)) throw new InvalidArgumentError('Give a number, such as 0.2.');
  return Number(given);
}

/** Not a parser of commander's, whose error would quote a value that may be a secret. */
function split(given: string, separator: ':' | '=', example: string): [name: string, value: string] {
  const at = given.indexOf(separator);
  if (at < 1) throw new UsageError(`A header has no "${separator}" after its name.`, `For example: ${example}`);
  return [given.slice(0, at).trim(), given.slice(at + 1).trim()];
}

function headersOf({ header = [], headerEnv = [], plainHeader = [] }: ProfileOptions): HeaderDraft[] | undefined {
  const headers = [
    ...header.map((given) => split(given, ':', "--header 'X-Token: abc'")).map(([name, secret]) => ({ name, secret })),
    ...headerEnv
      .map((given) => split(given, '=', '--header-env X-Token=GATEWAY_TOKEN'))
      .map(([name, variable]) => ({ name, variable })),
    ...plainHeader
      .map((given) => split(given, ':', "--plain-header 'X-Team: blue'"))
      .map(([name, text]) => ({ name, text })),
  ];
  return headers.length > 0 ? headers : undefined;
}

export async function readKey(): Promise<string> {
  const key = await readSecret('Its key');
  if (key) return key;
  throw new UsageError('Standard input holds no key.', 'Pipe the key in, or leave out --key-stdin.');
}

/** Only what was given. It leaves out the key on standard input. */
export function draftFields(options: ProfileOptions): Partial<ModelDraft> {
  const { preset, contextWindow, prices, proxy, temperature, reasoning, retries, concurrency, vision, compact } =
    options;
  const fields: Partial<ModelDraft> = {
    ...{ preset, contextWindow, prices, proxy, temperature, reasoning, retries, concurrency, vision, compact },
    provider: options.provider ?? (preset && modelPresets[preset].provider),
    baseUrl: options.url,
    maxOutputTokens: options.maxOutput,
    timeoutSeconds: options.timeout,
    tags: options.tag?.flatMap((tags) => tags.split(',')).filter(Boolean),
    keyFromEnvironment: options.keyFromEnv,
    keyVariable: options.keyEnv,
    headers: headersOf(options),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function withProfileOptions(command: Command): Command {
  const keyStdin = new Option('--key-stdin', 'read the key from standard input, for the keychain');
  return command
    .addOption(new Option('--preset <name>', 'a known kind of server').choices(Object.keys(modelPresets)))
    .addOption(new Option('--provider <kind>', "the server's protocol").choices(providers))
    .option('--url <url>', 'the server; for openai it ends in /v1')
    .addOption(keyStdin.conflicts(['keyFromEnv', 'keyEnv']))
    .option('--key-from-env', 'take the key from FORGEPILOT_API_KEY each time, and store none')
    .addOption(new Option('--key-env <variable>', 'take the key from this variable each time').conflicts('keyFromEnv'))
    .option('--header <name: value>', 'send a header, kept in the keychain; may be repeated', collect)
    .option('--header-env <name=variable>', 'send a header whose value is in a variable', collect)
    .option('--plain-header <name: value>', 'send a header that is no secret, stored as text', collect)
    .option('--proxy <url>', 'in place of the proxy variables; "none" for no proxy')
    .option('--context-window <tokens>', 'in place of what the server reports', wholeNumber())
    .option('--max-output <tokens>', 'the longest reply', wholeNumber())
    .option('--temperature <number>', "from 0 to 2 (default: the server's)", parseDecimal)
    .addOption(new Option('--reasoning <level>', 'how much it thinks').choices(reasoningLevels))
    .option('--timeout <seconds>', 'the longest that the server may be silent', wholeNumber())
    .option('--retries <n>', 'for rate limits, server errors and cut streams', wholeNumber())
    .option('--concurrency <n>', 'how many requests it gets at once, from all tasks', wholeNumber())
    .option(
      '--prices <input/output>',
      'dollars for a million tokens, such as 3/15, or 3/15/0.3/3.75 with cache reads and writes; cost limits need them',
      parsePrices,
    )
    .option('--tag <tag>', 'for the router; may be repeated', collect)
    .option('--vision', 'it sees images')
    .option('--no-vision', 'it does not')
    .option('--compact', 'give it fewer tools and a shorter prompt')
    .option('--no-compact', 'do not, whatever a check finds');
}
