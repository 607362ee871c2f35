import { showInvisible } from '@shared/domain/approvals';
import { clipEnd } from '@shared/domain/clip';
import type { McpCall, McpCandidate, McpLaunch, McpServer, McpToolState } from '@shared/domain/mcp';
import { describeLaunch, pairsOf } from '@shared/domain/mcp-launch';
import type { McpApprovalLevel } from '@shared/domain/mcp-terms';
import {
  bold,
  count,
  dim,
  duration,
  green,
  indent,
  lines,
  localTime,
  paragraphs,
  red,
  table,
  yellow,
} from '../terminal/text';
import { describePlace } from './mcp-request';
import { shortId } from './next-steps';

const MAX_CELL_LENGTH = 70;
const CALLS_SHOWN = 10;

const levels: Record<McpApprovalLevel, string> = { always: 'asks always', first: 'asks first', never: 'never asks' };

const cell = (text: string): string => clipEnd(showInvisible(text.replace(/\s+/g, ' ')), MAX_CELL_LENGTH);

function describeState({ state, tasks, restarts, enabled, signIn }: McpServer): string {
  const word = { stopped: dim('not running'), starting: yellow(state), running: green(state), failed: red(state) }[
    state
  ];
  const notes = [
    tasks > 0 && `in ${count(tasks, 'task')}`,
    restarts > 0 && count(restarts, 'restart'),
    !enabled && 'switched off',
    signIn === 'wanted' && 'wants a sign-in',
    signIn === 'waiting' && 'signing in',
  ];
  return [word, ...notes].filter(Boolean).join(', ');
}

export function describeServers(servers: McpServer[]): string {
  return table(
    servers.map((server) => [
      bold(server.name),
      server.transport,
      describeState(server),
      server.about ? count(server.about.tools, 'tool') : '',
      dim(cell(describeLaunch(server.definition.launch))),
    ]),
  );
}

/** Whole, because the user decides by it. */
function describeWholeLaunch(launch: McpLaunch): string {
  const gap = launch.transport === 'http' ? ': ' : '=';
  return lines(
    showInvisible(describeLaunch(launch)),
    ...pairsOf(launch).map(({ name, text }) => dim(showInvisible(`${name}${gap}${text}`))),
    ...Object.entries((launch.transport === 'http' && launch.oauth) || {}).map(([name, value]) =>
      dim(showInvisible(`OAuth ${name}: ${value}`)),
    ),
    launch.transport === 'stdio' && launch.cwd && dim(`in the folder ${showInvisible(launch.cwd)}`),
  );
}

export function describeServer(server: McpServer): string {
  const { name, definition, about, file, plugin, sandbox, signIn, error, missingSecrets, approval, networkTools } =
    server;
  const start = definition.autoStart ? 'each task starts it' : 'tasks use it while you have it started';
  const terms = [
    levels[approval],
    start,
    `${definition.timeoutSeconds} s for a call`,
    !networkTools && 'no network tools',
  ];
  const details = lines(
    describeWholeLaunch(definition.launch),
    about &&
      `${showInvisible(`${about.name} ${about.version}`)} · protocol ${about.protocol} · ${count(about.tools, 'tool')}`,
    terms.filter(Boolean).join(' · '),
    file && `Accepted from ${file}.`,
    plugin && `From the plugin ${plugin}.`,
    sandbox &&
      dim(describePlace(definition.autoStart ? 'worktree' : server.ofProject ? 'checkout' : 'ownFolder', sandbox)),
    signIn === 'signedIn' && 'You are signed in.',
    signIn === 'wanted' && !error && yellow(`It wants a sign-in: forgepilot mcp login ${name}`),
    ...missingSecrets.map((secret) =>
      yellow(`It needs a secret: forgepilot mcp secret ${name} ${showInvisible(secret)}`),
    ),
    error && lines(red(error.message), error.detail),
  );
  return lines(`${bold(name)}  ${describeState(server)}`, indent(details));
}

export function describeTools(tools: McpToolState[]): string {
  return table(
    tools.map(({ name, enabled, approval, changed, destructive, network, problem, description }) => [
      enabled && !problem ? green('on') : dim('off'),
      showInvisible(name),
      changed ? yellow('new or changed, so it asks') : levels[approval],
      yellow([destructive && 'destructive', network && 'network'].filter(Boolean).join(', ')),
      problem ? red(problem) : dim(cell(description)),
    ]),
  );
}

export function describeCalls(calls: McpCall[]): string {
  return table(
    calls
      .slice(-CALLS_SHOWN)
      .map(({ time, tool, taskId, durationMs, error }) => [
        dim(localTime(time)),
        showInvisible(tool),
        taskId ? `task ${shortId({ id: taskId })}` : 'trial',
        duration(durationMs),
        error ? red(cell(error)) : green('done'),
      ]),
  );
}

function describeCandidate(candidate: McpCandidate): string {
  const { name, transport, definition, problem, standing, disabled, commandFound } = candidate;
  const listed = (words: string, names: string[]): string | false =>
    names.length > 0 && `${words}: ${showInvisible(names.join(', '))}`;
  const note = { new: '', same: dim('already saved'), different: yellow('differs from the saved one') }[standing];
  const details = lines(
    definition && describeWholeLaunch(definition.launch),
    problem && red(`It cannot be saved. ${showInvisible(problem)}`),
    commandFound === false && yellow('Its command is not installed, or not on the PATH.'),
    listed(yellow('Unknown fields, left out'), candidate.unknownFields),
    listed('To the keychain', candidate.secrets),
    listed(yellow('Secrets to give with "mcp secret"'), candidate.missingSecrets),
    candidate.onlyIn
      ? `The file has it only for ${showInvisible(candidate.onlyIn)}, so it starts switched off. There, run "mcp enable ${name} --project".`
      : disabled && 'Switched off, as in the file.',
  );
  return lines(`${bold(name)}  ${transport}  ${note}`.trimEnd(), indent(details));
}

export function describeCandidates(candidates: McpCandidate[]): string {
  return paragraphs(...candidates.map(describeCandidate));
}
