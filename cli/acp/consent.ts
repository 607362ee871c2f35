// What is asked before a task may edit: how far the project is trusted, and whether the editor's MCP servers are wanted.
import { randomUUID } from 'node:crypto';
import type { McpServer, PermissionOption, ToolCall } from '@agentclientprotocol/sdk';
import { readMcpServers } from '@shared/api/mcp-paging';
import type { McpCandidate } from '@shared/domain/mcp';
import { describeLaunch } from '@shared/domain/mcp-launch';
import { ForgeError, toErrorData } from '@shared/errors';
import { lines, paragraphs } from '../terminal/text';
import { describeError } from '../views/error';
import { describeCandidates } from '../views/mcp';
import { describeSandbox } from '../views/sandbox';
import { describeProject, describeReport } from '../views/trust';
import type { Conversation } from './conversation';
import { asContent, inlineCode } from './markdown';

export interface YesOrNo extends Omit<ToolCall, 'toolCallId'> {
  yes: Omit<PermissionOption, 'optionId'>;
  no: string;
}

/** Throws `CANCELLED` if the question is dismissed. */
export async function confirm({ editor }: Conversation, question: YesOrNo, signal: AbortSignal): Promise<boolean> {
  const { yes, no, ...call } = question;
  const toolCallId = randomUUID();
  const options: PermissionOption[] = [
    { optionId: 'allow', ...yes },
    { optionId: 'reject', name: no, kind: 'reject_once' },
  ];
  const picked = await editor.ask({ toolCallId, kind: 'other', ...call }, options, signal);
  editor.updateCall({ toolCallId, status: picked === 'allow' ? 'completed' : 'failed' });
  if (picked === null) throw new ForgeError('CANCELLED', 'The question was not answered.');
  return picked === 'allow';
}

async function askForTrust(conversation: Conversation, signal: AbortSignal): Promise<void> {
  const broker = await conversation.broker();
  const projectId = conversation.project.id;
  const project = await broker.call('projects.get', { projectId });
  if (project.trust !== 'read-only') return;
  const report = await broker.call('trust.report', { projectId });
  const mayEdit = await confirm(
    conversation,
    {
      title: `Trust ${inlineCode(project.path)}, so that tasks may edit it?`,
      content: asContent(
        paragraphs(describeProject(project), 'It holds for every task. "forgepilot trust" changes it.'),
      ),
      yes: { name: 'Trust for edits', kind: 'allow_always' },
      no: 'Keep it read-only',
    },
    signal,
  );
  if (!mayEdit) return;
  const mayRun = await confirm(
    conversation,
    {
      title: "May tasks also run this project's checks and commands?",
      content: asContent(paragraphs(describeReport(report), await describeSandbox(broker, projectId))),
      yes: { name: 'Trust for commands', kind: 'allow_always' },
      no: 'Edits only',
    },
    signal,
  );
  await broker.call('projects.trust', { projectId, level: mayRun ? 'commands' : 'write' });
}

/** As other tools' files have it, so that it is checked as an import is. It is saved switched off for other projects. */
export function asConfiguration(server: McpServer): string {
  const named = (pairs: { name: string; value: string }[]): object =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  const launch =
    'url' in server
      ? { type: server.type, url: server.url, headers: named(server.headers) }
      : { command: server.command, args: server.args, env: named(server.env) };
  return JSON.stringify({ mcpServers: { [server.name]: { ...launch, disabled: true } } });
}

function obstacleTo({ name, problem, standing }: McpCandidate, saved?: { enabled: boolean }): string {
  if (problem) return problem;
  if (standing !== 'same')
    return `Another server has this name, and stays as it is. See "forgepilot mcp show ${name}".`;
  return saved?.enabled ? '' : `It is switched off here. "forgepilot mcp enable ${name} --project" switches it on.`;
}

/** Nothing of it runs before it is saved, and it is then a server like any other: each of its calls passes the gate. */
async function offerServer(conversation: Conversation, server: McpServer, signal: AbortSignal): Promise<void> {
  const broker = await conversation.broker();
  const projectId = conversation.project.id;
  const source = { text: asConfiguration(server) };
  const [candidate] = (await broker.call('mcp.preview', { source })).servers;
  if (!candidate) return;
  const { name, definition, digest } = candidate;
  const saved = (await readMcpServers(broker, projectId)).find(
    (each) => each.name.toLowerCase() === name.toLowerCase(),
  );
  if (saved || !definition) {
    const obstacle = obstacleTo(candidate, saved);
    if (obstacle) throw new ForgeError('INVALID_INPUT', obstacle);
    return;
  }
  const terms = lines(
    'It is saved among your MCP servers, and switched on for this project alone.',
    candidate.transport === 'stdio' && 'Tasks start it outside the sandbox: it can do all that you can.',
    'Each of its tools asks before it is called.',
  );
  const isWanted = await confirm(
    conversation,
    {
      title: `Use the editor's MCP server ${inlineCode(name)}, ${inlineCode(describeLaunch(definition.launch))}?`,
      content: asContent(paragraphs(describeCandidates([{ ...candidate, disabled: false }]), terms)),
      yes: { name: 'Use it in this project', kind: 'allow_always' },
      no: 'Leave it out',
    },
    signal,
  );
  if (!isWanted) return;
  await broker.call('mcp.import', { source, digests: [digest] });
  await broker.call('mcp.setSwitches', { name, projectId, enabled: true });
}

/** A project that stays read-only is no error here: the broker refuses the edit, and says why. */
export async function prepareToEdit(conversation: Conversation, signal: AbortSignal): Promise<void> {
  await askForTrust(conversation, signal);
  if (conversation.offeredServers.length === 0) return;
  const { trust } = await (await conversation.broker()).call('projects.get', { projectId: conversation.project.id });
  // Only there do tasks use servers.
  if (trust !== 'commands') return;
  for (const server of [...conversation.offeredServers]) {
    await offerServer(conversation, server, signal).catch((thrown: unknown) => {
      const error = toErrorData(thrown);
      if (error.code === 'CANCELLED') throw thrown;
      conversation.editor.show(lines(`The editor's MCP server "${server.name}" is left out.`, describeError(error)));
    });
    conversation.offeredServers.shift();
  }
}
