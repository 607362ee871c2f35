import { type Command, Option } from 'commander';
import { readMcpServers, readMcpTools } from '@shared/api/mcp-paging';
import type { McpPrompt } from '@shared/domain/mcp';
import { type McpApprovalLevel, mcpApprovalLevels } from '@shared/domain/mcp-terms';
import { type ExitCode, exitCodes, UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { bold, dim, indent, lines, localTime, oneLine, paragraphs, table } from '../terminal/text';
import { describeCalls, describeServer, describeServers, describeTools } from '../views/mcp';
import { describeSteps } from '../views/next-steps';
import { addMcpEditingCommands, toPair } from './mcp-editing';
import { type McpScope, scopeHere } from './mcp-scope';
import { addMcpSignInCommands } from './mcp-sign-in';

interface SwitchOptions {
  project?: boolean;
  enabled?: boolean;
  approval?: McpApprovalLevel;
  networkTools?: 'allow' | 'refuse';
  reset?: boolean;
}

const noneListed = (name: string): string => `It has listed none. "forgepilot mcp start ${name}" asks it anew.`;

async function list(invocation: Invocation): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const servers = await readMcpServers(broker, projectId);
  const steps = describeSteps([
    ['mcp add NAME -- COMMAND', 'add one'],
    ['mcp import', "find other tools' configurations"],
  ]);
  invocation.report({ servers }, () => describeServers(servers) || paragraphs('No MCP server is saved.', steps));
}

async function reportServer(invocation: Invocation, { broker, projectId }: McpScope, name: string): Promise<void> {
  const named = { name, projectId };
  const server = await broker.call('mcp.get', named);
  const [tools, { calls }] = await Promise.all([readMcpTools(broker, named), broker.call('mcp.activity', named)]);
  invocation.report({ ...server, tools, calls }, () =>
    paragraphs(
      describeServer(server),
      tools.length > 0 && lines(bold('Tools'), indent(describeTools(tools))),
      calls.length > 0 && lines(bold('Recent calls'), indent(describeCalls(calls))),
      !server.about && describeSteps([[`mcp start ${server.name}`, 'list its tools']]),
    ),
  );
}

async function show(invocation: Invocation, name: string): Promise<void> {
  await reportServer(invocation, await scopeHere(invocation), name);
}

async function start(invocation: Invocation, name: string): Promise<void> {
  const scope = await scopeHere(invocation);
  invocation.hint(`Starting ${name}…`);
  await scope.broker.call('mcp.start', { name, projectId: scope.projectId });
  await reportServer(invocation, scope, name);
}

async function stop(invocation: Invocation, name: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const server = await broker.call('mcp.stop', { name, projectId });
  invocation.report(server, () => describeServers([server]));
}

async function showLog(invocation: Invocation, name: string): Promise<void> {
  const { broker, projectId } = await scopeHere(invocation);
  const { log } = await broker.call('mcp.activity', { name, projectId });
  invocation.report(
    { log },
    () =>
      lines(...log.map(({ time, text }) => `${dim(localTime(time))} ${text}`)) ||
      'It has written nothing since the broker started.',
  );
}

async function call(
  invocation: Invocation,
  name: string,
  tool: string,
  text: string | undefined,
): Promise<ExitCode | void> {
  const { broker, projectId } = await scopeHere(invocation);
  const result = await broker.call('mcp.call', { name, projectId, tool, text: text ?? '{}' });
  const error = {
    code: 'MCP_TOOL_FAILED',
    message: 'The server reported an error.',
    detail: result.text,
    recoverable: false,
    context: {},
  };
  invocation.report({ ...result, ...(result.isError && { error }) }, () => result.text);
  if (result.isError) return exitCodes.error;
}

async function readResource(
  invocation: Invocation,
  name: string,
  uri: string | undefined,
  pairs: string[],
): Promise<void> {
  const values = pairs.length > 0 ? pairs.map((pair) => toPair(pair, '=', 'NAME=VALUE')) : undefined;
  const { broker, projectId } = await scopeHere(invocation);
  const { resources, templates } = await broker.call('mcp.library', { name, projectId });
  if (uri !== undefined) {
    const isTemplate = templates.some(({ uriTemplate }) => uriTemplate === uri);
    const resource = await broker.call('mcp.readResource', {
      name,
      projectId,
      uri,
      values: values ?? (isTemplate ? [] : undefined),
    });
    return invocation.report(resource, () => resource.text);
  }
  const rows = [...resources, ...templates.map((item) => ({ ...item, uri: item.uriTemplate }))];
  invocation.report(
    { resources, templates },
    () => table(rows.map((item) => [oneLine(item.uri), dim(oneLine(item.description))])) || noneListed(name),
  );
}

async function getPrompt(
  invocation: Invocation,
  name: string,
  prompt: string | undefined,
  pairs: string[],
): Promise<void> {
  const values = pairs.map((pair) => toPair(pair, '=', 'NAME=VALUE'));
  const { broker, projectId } = await scopeHere(invocation);
  if (prompt !== undefined) {
    const filled = await broker.call('mcp.getPrompt', { name, projectId, prompt, values });
    return invocation.report(filled, () => filled.text);
  }
  const { prompts } = await broker.call('mcp.library', { name, projectId });
  const usage = (item: McpPrompt): string =>
    [item.name, ...item.arguments.map((field) => (field.required ? `${field.name}=…` : `[${field.name}=…]`))].join(' ');
  invocation.report(
    { prompts },
    () => table(prompts.map((item) => [oneLine(usage(item)), dim(oneLine(item.description))])) || noneListed(name),
  );
}

async function set(
  invocation: Invocation,
  name: string,
  tool: string | undefined,
  options: SwitchOptions,
): Promise<void> {
  const { project, enabled, approval, reset } = options;
  const networkTools = options.networkTools && options.networkTools === 'allow';
  if ([enabled, approval, networkTools, reset].every((value) => value === undefined))
    throw new UsageError('Nothing to change was given.', 'Give --approval, --network-tools or --reset.');
  const here = await (project ? findProject : scopeHere)(invocation);
  const { broker } = here;
  // A repository's server exists in its project alone.
  const isForProject = project ?? (await broker.call('mcp.get', { name, projectId: here.projectId })).ofProject;
  const projectId = isForProject ? here.projectId : undefined;
  await broker.call('mcp.setSwitches', { name, projectId, tool, enabled, approval, networkTools, reset });
  await reportServer(invocation, here, name);
}

export function addMcpCommands(program: Command): void {
  const mcp = program.command('mcp').description('manage MCP servers, whose tools tasks can call');
  const named = (name: string, description: string): Command =>
    mcp.command(name).description(description).argument('<name>');
  const switching = (name: string, description: string): Command =>
    named(name, description).argument('[tool]').option('--project', 'for this project alone');
  const toggle = (enabled: boolean): ReturnType<typeof action<[string, string | undefined, SwitchOptions]>> =>
    action((invocation, name: string, tool: string | undefined, { project }: SwitchOptions) =>
      set(invocation, name, tool, { project, enabled }),
    );

  mcp.command('list', { isDefault: true }).description('list them, and start none').action(action(list));
  named('show', 'show one, with its tools and recent calls').action(action(show));
  addMcpEditingCommands(mcp);
  addMcpSignInCommands(mcp);
  named('start', 'start one, or start it anew, and list its tools').action(action(start));
  named('stop', 'stop the one that you started').action(action(stop));
  named('logs', 'show what it has written').action(action(showLog));
  named('call', 'try a tool; the call is real')
    .argument('<tool>')
    .argument('[json]', 'its arguments')
    .action(action(call));
  named('resource', 'print a resource, or list them and their templates')
    .argument('[uri]')
    .argument('[values...]', "a template's parts, as NAME=VALUE")
    .action(action(readResource));
  named('prompt', 'print a prompt, or list them')
    .argument('[prompt]')
    .argument('[values...]', 'as NAME=VALUE')
    .action(action(getPrompt));
  switching('enable', 'let tasks use a server, or one tool').action(toggle(true));
  switching('disable', 'keep a server, or one tool, from tasks').action(toggle(false));
  switching('set', 'change when a server or a tool asks')
    .addOption(new Option('--approval <level>', 'when a call asks').choices(mcpApprovalLevels))
    .addOption(
      new Option('--network-tools <choice>', "for the server's tools that use the network").choices([
        'allow',
        'refuse',
      ]),
    )
    .option('--reset', 'take back all that was set')
    .action(action(set));
}
