import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SearchDraft } from '@shared/api/web';
import type { WebStatus } from '@shared/domain/web';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { readSecret } from '../uploads';
import { describePage, describeResults, describeWeb } from '../views/web';
import { scopeHere } from './mcp-scope';

interface SetupOptions {
  searxng?: string;
  brave?: string | true;
  /** False with `--no-search` and `--no-key`. */
  search: boolean;
  key: boolean;
  keyStdin?: boolean;
  keyEnv?: string;
  private?: string[];
  unlist?: string[];
}

function toPart(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}

async function showStatus(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const status = await broker.call('web.status', { projectId });
  invocation.report(status, () => describeWeb(status));
}

async function turn(invocation: Invocation, enabled: boolean): Promise<void> {
  await (await invocation.broker()).call('web.setup', { enabled });
  await showStatus(invocation);
}

async function readKey(): Promise<string> {
  const key = await readSecret('The key:');
  if (!key) throw new UsageError('No key was given.', 'Type it when asked, or pipe it in.');
  return key;
}

/** Undefined leaves the service as it is. A key alone is for the one that is saved. */
async function draftOf(options: SetupOptions, saved: WebStatus['search']): Promise<SearchDraft | null | undefined> {
  const { searxng, brave, keyStdin, keyEnv, key } = options;
  if (!options.search) return null;
  let service: SearchDraft | undefined;
  if (searxng !== undefined) service = { provider: 'searxng', url: searxng };
  else if (brave !== undefined) service = { provider: 'brave', ...(brave !== true && { url: brave }) };
  else if (!keyStdin && keyEnv === undefined && key) return undefined;
  else if (saved) service = { provider: saved.provider, url: saved.url };
  else throw new UsageError('There is no search service for the key.', 'Add --searxng URL or --brave.');
  return {
    ...service,
    keyVariable: keyEnv,
    ...(!key && { apiKey: null }),
    ...(keyStdin && { apiKey: await readKey() }),
  };
}

async function setUp(invocation: Invocation, options: SetupOptions): Promise<void> {
  const broker = await invocation.broker();
  const saved = await broker.call('web.status', {});
  const search = await draftOf(options, saved.search);
  const [added = [], dropped = []] = [options.private, options.unlist?.map((host) => host.trim().toLowerCase())];
  if (search === undefined && added.length + dropped.length === 0)
    throw new UsageError('Nothing to set up was given.', '"forgepilot web setup --help" lists the options.');
  const unknown = dropped.find((host) => !saved.privateHosts.includes(host));
  if (unknown !== undefined)
    throw new UsageError(`"${unknown}" is not listed.`, '"forgepilot web" shows the private hosts.');
  const privateHosts = [...saved.privateHosts.filter((host) => !dropped.includes(host)), ...added];
  await broker.call('web.setup', { search, privateHosts });
  await showStatus(invocation);
}

async function fetchPage(invocation: Invocation, url: string, { part }: { part?: number }): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  invocation.hint('Fetching…');
  const page = await broker.call('web.fetch', { projectId, url, part });
  invocation.report(page, () => describePage(page));
}

async function search(invocation: Invocation, words: string[]): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  invocation.hint('Searching…');
  const found = await broker.call('web.search', { projectId, query: words.join(' ') });
  invocation.report(found, () => describeResults(found.results));
}

export function addWebCommands(program: Command): void {
  const web = program.command('web').description('let tasks read pages and search the web');
  web.command('status', { isDefault: true }).description('print what is on, and the rules').action(action(showStatus));
  web
    .command('on')
    .description('offer the web tools to tasks')
    .action(action((invocation) => turn(invocation, true)));
  web
    .command('off')
    .description('keep them from tasks')
    .action(action((invocation) => turn(invocation, false)));
  web
    .command('setup')
    .description('name a search service, or list private hosts')
    .addOption(new Option('--searxng <url>', 'search through this SearXNG').conflicts('brave'))
    .option('--brave [url]', "search through Brave's API, or a gateway to it")
    .addOption(new Option('--key-stdin', 'read its key from standard input, for the keychain').conflicts('keyEnv'))
    .option('--key-env <name>', 'take its key from this variable')
    .addOption(new Option('--no-key', 'forget its key').conflicts(['keyStdin', 'keyEnv']))
    .addOption(
      new Option('--no-search', 'forget the service and its key').conflicts(['searxng', 'brave', 'keyStdin', 'keyEnv']),
    )
    .option('--private <host...>', 'allow a private host or range, such as localhost:3000')
    .option('--unlist <host...>', 'take one off that list')
    .action(action(setUp));
  web
    .command('fetch')
    .description('print a page as a task would get it')
    .argument('<url>')
    .option('--part <number>', 'of a long page', toPart)
    .action(action(fetchPage));
  web.command('search').description('try a search').argument('<query...>').action(action(search));
}
