import path from 'node:path';
import { Argument, type Command, Option } from 'commander';
import type { McpDefinition, McpLaunch, McpSandbox } from '@shared/domain/mcp';
import { pairsOf } from '@shared/domain/mcp-launch';
import {
  DEFAULT_MCP_TIMEOUT_SECONDS,
  MAX_MCP_TIMEOUT_SECONDS,
  type McpSandboxLevel,
  mcpSandboxLevels,
} from '@shared/domain/mcp-terms';
import { ForgeError } from '@shared/errors';
import { UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { count, green, lines, paragraphs, red, table } from '../terminal/text';
import { readSecret } from '../uploads';
import { describeCandidates, describeServer } from '../views/mcp';
import { describeSteps } from '../views/next-steps';
import { scopeHere } from './mcp-scope';
import { type ClientOptions, clientOf, withClientOptions } from './mcp-sign-in';
import { collect } from './options';

interface DefinitionOptions extends ClientOptions {
  sandbox?: McpSandboxLevel;
  allowDomain?: string[];
  url?: string;
  env?: string[];
  header?: string[];
  cwd?: string;
  timeout?: string;
  autoStart?: boolean;
  unset?: string[];
  rename?: string;
}

export function toPair(given: string, gap: string, form: string): { name: string; text: string } {
  const at = given.indexOf(gap);
  // Not quoted, because it may be a secret.
  if (at < 1) throw new UsageError('A value was given without a name.', `Write it as ${form}.`);
  return { name: given.slice(0, at).trim(), text: gap === ':' ? given.slice(at + 1).trim() : given.slice(at + 1) };
}

function launchOf(words: string[], options: DefinitionOptions, former?: McpLaunch): McpLaunch {
  const isAddress = words.length === 1 && /^https?:\/\//i.test(words[0] ?? '');
  const [command, ...args] = isAddress ? [] : words;
  const url = options.url ?? (isAddress ? words[0] : undefined);
  if (command !== undefined && url !== undefined)
    throw new UsageError('Both a command and an address were given.', 'Give one of them.');
  let base = former;
  if (command !== undefined)
    base = { env: [], ...(former?.transport === 'stdio' && former), transport: 'stdio', command, args };
  if (url !== undefined) base = { headers: [], ...(former?.transport === 'http' && former), transport: 'http', url };
  if (!base)
    throw new UsageError('Neither a command nor an address was given.', 'Put the command after --, or give --url.');

  const { env = [], header = [], unset = [], cwd } = options;
  if (base.transport === 'http' ? env.length > 0 || cwd : header.length > 0)
    throw new UsageError(
      'An option does not fit this kind of server.',
      '--env and --cwd are for a command, and --header for an address.',
    );
  const given = [
    ...env.map((pair) => toPair(pair, '=', 'NAME=VALUE')),
    ...header.map((pair) => toPair(pair, ':', '"Name: value"')),
  ];
  const dropped = [...unset, ...given.map(({ name }) => name)].map((name) => name.toLowerCase());
  const oauth = clientOf(options, base);
  const pairs = [...pairsOf(base).filter(({ name }) => !dropped.includes(name.toLowerCase())), ...given];
  return base.transport === 'http'
    ? { ...base, headers: pairs, oauth }
    : { ...base, env: pairs, cwd: (cwd ?? base.cwd) || undefined };
}

function definitionOf(words: string[], options: DefinitionOptions, former?: McpDefinition): McpDefinition {
  const timeoutSeconds = Number(options.timeout ?? former?.timeoutSeconds ?? DEFAULT_MCP_TIMEOUT_SECONDS);
  if (!Number.isInteger(timeoutSeconds) || timeoutSeconds < 1 || timeoutSeconds > MAX_MCP_TIMEOUT_SECONDS)
    throw new UsageError('--timeout is not valid.', `Give whole seconds, from 1 to ${MAX_MCP_TIMEOUT_SECONDS}.`);
  const autoStart = options.autoStart ?? former?.autoStart ?? true;
  return { launch: launchOf(words, options, former?.launch), autoStart, timeoutSeconds };
}

/** The domains that are given take the place of the former ones. A level alone keeps them. */
function sandboxOf({ sandbox, allowDomain }: DefinitionOptions, former?: McpSandbox | null): McpSandbox | undefined {
  const level = sandbox ?? former?.level ?? 'full-access';
  if (allowDomain && level === 'full-access')
    throw new UsageError(
      '--allow-domain is for a server in the sandbox.',
      'Give it the level workspace-write or read-only.',
    );
  return (sandbox ?? allowDomain) && { level, domains: allowDomain?.filter(Boolean) ?? former?.domains ?? [] };
}

async function setSandbox(
  invocation: Invocation,
  name: string,
  level: McpSandboxLevel,
  { allowDomain }: DefinitionOptions,
): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const former = await broker.call('mcp.get', { name, projectId });
  const sandbox = sandboxOf({ sandbox: level, allowDomain }, former.sandbox) as McpSandbox;
  const server = await broker.call('mcp.setSandbox', { name, projectId, sandbox });
  invocation.report(server, () =>
    paragraphs(describeServer(server), describeSteps([[`mcp start ${name}`, 'see that it works, and list its tools']])),
  );
}

async function add(invocation: Invocation, name: string, words: string[], options: DefinitionOptions): Promise<void> {
  const definition = definitionOf(words, options);
  const server = await (await invocation.broker()).call('mcp.save', { name, definition, sandbox: sandboxOf(options) });
  invocation.report(server, () =>
    paragraphs(describeServer(server), describeSteps([[`mcp start ${name}`, 'see that it works, and list its tools']])),
  );
}

async function edit(invocation: Invocation, name: string, words: string[], options: DefinitionOptions): Promise<void> {
  const broker = await invocation.broker();
  const former = await broker.call('mcp.get', { name });
  const definition = definitionOf(words, options, former.definition);
  const server = await broker.call('mcp.save', {
    name: options.rename ?? former.name,
    definition,
    replaces: name,
    sandbox: sandboxOf(options, former.sandbox),
  });
  invocation.report(server, () => describeServer(server));
}

async function remove(invocation: Invocation, name: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  await broker.call('mcp.remove', { name, projectId });
  invocation.report({ removed: name }, () => `${green('✓')} Removed ${name}, with its switches, secrets and sign-in.`);
}

async function setSecret(invocation: Invocation, name: string, secretName: string): Promise<void> {
  const secret = await readSecret(`${secretName}:`);
  if (!secret) throw new UsageError('No secret was given.', 'Type it when asked, or pipe it in.');
  const { broker, projectId } = await scopeHere(invocation);
  const server = await broker.call('mcp.setSecrets', { name, projectId, secrets: [{ name: secretName, secret }] });
  invocation.report(server, () => `${green('✓')} ${secretName} is in the keychain.`);
}

async function listSources(invocation: Invocation): Promise<void> {
  const { sources } = await (await invocation.broker()).call('mcp.findSources', {});
  invocation.report({ sources }, () =>
    paragraphs(
      table(sources.map((source) => [source.tool, source.path])) || "No other tool's configuration was found.",
      describeSteps([['mcp import FILE', 'see what it would save']]),
    ),
  );
}

async function importFile(
  invocation: Invocation,
  file: string | undefined,
  { yes = false, replace = false, only }: { yes?: boolean; replace?: boolean; only?: string[] },
): Promise<void> {
  if (file === undefined && yes)
    throw new UsageError('No file was given.', '"forgepilot mcp import" lists those that it finds.');
  if (file === undefined) return listSources(invocation);
  const broker = await invocation.broker();
  const source = { path: path.resolve(file) };
  const all = (await broker.call('mcp.preview', { source })).servers;
  const unknown = only?.find((name) => !all.some((server) => server.name === name));
  if (unknown)
    throw new UsageError(
      `The file has no server "${unknown}".`,
      `Choose from: ${all.map(({ name }) => name).join(', ')}.`,
    );
  const servers = all.filter(({ name }) => only?.includes(name) ?? true);
  const chosen = servers.filter(({ problem, standing }) => !problem && (standing === 'new' || replace));
  const { saved } = yes
    ? await broker.call('mcp.import', { source, digests: chosen.map(({ digest }) => digest) })
    : { saved: [] };
  invocation.report({ servers, saved }, () =>
    paragraphs(
      describeCandidates(servers) || 'The file lists no servers.',
      lines(
        yes
          ? `${green('✓')} Saved ${count(saved.length, 'server')}.`
          : `Nothing was saved. --yes saves ${count(chosen.length, 'server')}.`,
        !replace &&
          servers.some(({ standing }) => standing === 'different') &&
          'One that differs from the saved one needs --replace.',
      ),
    ),
  );
}

async function accept(
  invocation: Invocation,
  name: string | undefined,
  { yes = false }: { yes?: boolean },
): Promise<void> {
  if (yes && name === undefined) throw new UsageError('No server was named.', 'Accept them one by one.');
  const { broker, projectId } = await findProject(invocation);
  const { servers: all, errors } = await broker.call('mcp.offered', { projectId });
  const servers = all.filter((server) => name === undefined || server.name === name);
  const [first] = servers;
  if (name !== undefined && !first?.definition) {
    const cause = first?.problem ?? errors[0]?.message ?? 'The repository offers no such server.';
    throw new ForgeError('INVALID_INPUT', `"${name}" cannot be accepted. ${cause}`, {
      detail: '"forgepilot mcp accept" lists them.',
    });
  }
  if (yes && first) await broker.call('mcp.accept', { projectId, digest: first.digest });
  invocation.report({ servers, errors, saved: yes ? [name] : [] }, () =>
    paragraphs(
      describeCandidates(servers) || 'The repository offers no MCP servers.',
      ...errors.map(({ message }) => red(message)),
      yes && `${green('✓')} Accepted for this project.`,
      !yes && first && 'A server can do all that you can, and gets the variables that it names.',
      !yes && first && describeSteps([[`mcp accept ${first.name} --yes`, "let this project's tasks start it"]]),
    ),
  );
}

const domainOption = (): Option =>
  new Option(
    '--allow-domain <domain>',
    'one that it reaches from the sandbox, "*" for all, "" for none; repeatable',
  ).argParser(collect);

function withDefinitionOptions(command: Command): Command {
  return withClientOptions(command)
    .argument('<name>')
    .argument('[command...]', 'the program and its arguments, after --')
    .option('--url <url>', 'the address of a Streamable HTTP server')
    .option('--env <NAME=VALUE>', 'a variable for the program; repeatable', collect)
    .option('--header <"Name: value">', 'a header for the address; repeatable', collect)
    .option('--cwd <folder>', "where the program runs; by default the task's worktree")
    .addOption(new Option('--sandbox <level>', 'confines the program').choices(mcpSandboxLevels))
    .addOption(domainOption())
    .option('--timeout <seconds>', `for one call; ${DEFAULT_MCP_TIMEOUT_SECONDS} at first`)
    .option('--auto-start', 'each task starts its own, as at first')
    .option('--no-auto-start', 'tasks share the one that you start, while it runs');
}

export function addMcpEditingCommands(mcp: Command): void {
  withDefinitionOptions(mcp.command('add'))
    .description('save a server; keys and tokens go to the keychain')
    .action(action(add));
  withDefinitionOptions(mcp.command('edit'))
    .description('change a saved server')
    .option('--unset <name>', 'take out a variable or a header; repeatable', collect)
    .option('--rename <name>', 'its new name')
    .action(action(edit));
  mcp
    .command('sandbox')
    .description("confine a local server, also a repository's or a plugin's")
    .argument('<name>')
    .addArgument(new Argument('<level>').choices(mcpSandboxLevels))
    .addOption(domainOption())
    .action(action(setSandbox));
  mcp.command('remove').description('stop a server and forget it').argument('<name>').action(action(remove));
  mcp
    .command('secret')
    .description('put a secret in the keychain, typed or from standard input')
    .argument('<name>')
    .argument('<secret-name>', 'as in ${input:NAME}')
    .action(action(setSecret));
  mcp
    .command('import')
    .description("preview another tool's configuration; without a file, list those that are found")
    .argument('[file]')
    .option('--yes', 'save its servers')
    .option('--only <name>', 'just this server; repeatable', collect)
    .option('--replace', 'also those that are saved already')
    .action(action(importFile));
  mcp
    .command('accept')
    .description("preview the servers in this repository's own configuration")
    .argument('[name]')
    .option('--yes', 'save it for this project')
    .action(action(accept));
}
