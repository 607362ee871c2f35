import { type HighRiskKind, isHighRisk, rulesFor, showInvisible } from '@shared/domain/approvals';
import { needsNetwork } from '@shared/domain/command-kinds';
import type { ChangedScript, ToolRequest } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { bold, dim, green, indent, lines, red, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeMcpRequest } from './mcp-request';
import { describePermit } from './permit';
import { describeSandbox } from './sandbox';

const reasonsToAsk: Record<ToolRequest['why'], string> = {
  strictMode: 'This task asks before every change and command.',
  unplannedFile: 'The plan does not cover this file.',
  unplannedCommand: 'The plan does not cover this command.',
  highRiskCommand: 'This command asks even when it is planned.',
  deletion: 'It deletes a file.',
  protectedFile: 'This file configures CI, releases or an environment, and so runs outside the sandbox.',
  sensitiveFile: 'This file may hold secrets. The model would see its names, and not its values.',
  outsideWorkspace: 'The command names a path outside the project.',
  changedScript: 'The task has changed package scripts that this command can run.',
  liftRestriction: 'The command would run without one of the restrictions of the sandbox.',
  mcpTool: 'It calls a tool of an MCP server.',
  hook: 'A hook asks for your approval of this call.',
  mcpToolChanged: 'This MCP tool has changed since you allowed it.',
  webFetch: 'It reads this address on the web. The site learns all that the address holds.',
  webSearch: 'It sends this query to your search service.',
};

const dangers: Record<HighRiskKind, string> = {
  delete: 'It deletes files.',
  install: 'It downloads and installs packages, which can run code of their own.',
  network: 'It uses the network.',
  database: 'It can change a database.',
  publish: 'It publishes or deploys.',
  systemPackages: "It changes the system's packages.",
  container: 'It controls containers, which run outside the sandbox.',
  gitWrite: "It changes git's history or files.",
  gitNetwork: 'It talks to a git remote.',
  signal: 'It ends other processes.',
  hiddenCommand: 'Its words do not tell what it will run.',
};

function describeArgument([name, value]: [string, unknown]): string {
  if (typeof value !== 'string' || !value.includes('\n'))
    return `${dim(`${name}:`)} ${showInvisible(JSON.stringify(value))}`;
  const text = showInvisible(value, { keepLayout: true }).trimEnd();
  return lines(dim(`${name}:`), text.replace(/^/gm, `${dim('│')} `));
}

function describeScript({ path, name, before, after }: ChangedScript): string {
  return lines(
    dim(t`script "${showInvisible(name)}" in ${showInvisible(path)}:`),
    before !== null && red(`- ${showInvisible(before)}`),
    green(`+ ${showInvisible(after)}`),
  );
}

/** Every argument is shown whole, because the approval is bound to all of them. */
export async function describeToolRequest(broker: Broker, projectId: string, request: ToolRequest): Promise<string> {
  const { tool, subject, args, risk, why, commandKind, scripts } = request;
  const isOwnCheck = tool === 'checks';
  const danger = commandKind && isHighRisk(commandKind) ? ` ${t(dangers[commandKind])}` : '';
  const rules = rulesFor(request);
  const body = lines(
    request.mcp && describeMcpRequest(request.mcp),
    ...(isOwnCheck ? [] : Object.entries(args).map(describeArgument)),
    ...(scripts ?? []).map(describeScript),
    yellow(t`${t(reasonsToAsk[why]) + danger} Risk: ${t(risk)}.`),
    commandKind &&
      needsNetwork(commandKind) &&
      yellow(t`Allowing it opens the network for this command, except for denied domains.`),
    !request.mcp && ('program' in args || tool === 'run_check') && (await describeSandbox(broker, projectId)),
    scripts && t`Allowing the scripts holds for this task, until they change again.`,
    rules.length > 0 &&
      lines(t`Allowed for this task, or as a project rule, it covers:`, indent(lines(...rules.map(describePermit)))),
  );
  const asker = isOwnCheck ? t`The checks are about to run` : t`The model asks for ${tool}`;
  return lines(`${bold(asker)} ${showInvisible(subject)}`, indent(body));
}
