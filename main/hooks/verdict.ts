// What a hook's exit code and output mean. Nothing that it says can allow a call.
import { clipMiddle } from '@shared/domain/clip';
import { describeDenial } from '@shared/domain/denials';
import type { HookOutcome } from '@shared/domain/hook-terms';
import type { HookEnding } from '@shared/workers/exec-hooks';

type Fields = Record<string, unknown>;

const MAX_MESSAGE_LENGTH = 4000;

const textOf = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
const joined = (...parts: string[]): string => clipMiddle(parts.filter(Boolean).join('\n'), MAX_MESSAGE_LENGTH);

function parse(text: string): Fields | null {
  try {
    const reply = JSON.parse(text) as Fields;
    return { ...reply, ...(reply.hookSpecificOutput as Fields | undefined) };
  } catch {
    return null;
  }
}

/** Scripts print notes before their answer. Null where there seems to be an answer, and it cannot be read. */
function readReply(stdout: string): Fields | null {
  const starts = [...stdout.matchAll(/^\ufeff?\{/gm)].map(({ index }) => index);
  const lines = stdout.split('\n').filter((line) => line.startsWith('{'));
  const texts = [...[starts[0], starts.at(-1)].flatMap((at) => (at === undefined ? [] : stdout.slice(at))), ...lines];
  const replies = texts.map((text) => parse(text.trim())).filter((reply) => reply !== null);
  if (replies.length > 0) return replies.find((reply) => objects(reply) || asks(reply)) ?? replies[0] ?? {};
  return /"(permission(Decision)?|decision|continue)"\s*:/.test(stdout) ? null : {};
}

const says = (reply: Fields, word: RegExp): boolean =>
  [reply.permissionDecision, reply.permission, reply.decision].some((value) => word.test(textOf(value)));
const objects = (reply: Fields): boolean => reply.continue === false || says(reply, /^(deny|block)$/i);
const asks = (reply: Fields): boolean => says(reply, /^(ask|defer)$/i);

function reasonOf(reply: Fields): string {
  const { permissionDecisionReason, reason, stopReason, agent_message, agentMessage, user_message, userMessage } =
    reply;
  const given = [permissionDecisionReason, reason, stopReason, agent_message, agentMessage, user_message, userMessage];
  return given.map(textOf).find(Boolean) ?? '';
}

/** A guard that wants other arguments has not agreed to these. */
function wantedChange(reply: Fields, toolInput: Fields): string {
  const wanted = Object.entries((reply.updatedInput ?? reply.updated_input ?? {}) as Fields).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(toolInput[name]),
  );
  return wanted.length > 0 ? `It wants other arguments: ${JSON.stringify(Object.fromEntries(wanted))}` : '';
}

export function verdictOf(
  { exitCode, error, stdout, stderr, denials }: Omit<HookEnding, 'durationMs' | 'change'>,
  isGuard: boolean,
  toolInput: Fields,
): { outcome: HookOutcome; message: string } {
  const refusal = (...parts: string[]): ReturnType<typeof verdictOf> => ({
    outcome: isGuard ? 'blocked' : 'failed',
    message: joined(...parts),
  });
  if (error) return refusal(error.message, stderr.trim());
  const reply = readReply(stdout);
  if (exitCode !== 0) {
    const printed = (reply && reasonOf(reply)) || (isGuard && stderr.trim()) || joined(stdout.trim(), stderr.trim());
    return refusal(printed || `It exited with code ${exitCode}.`, ...denials.map(describeDenial));
  }
  if (!reply) return refusal('Its answer is not JSON, or too long.');
  if (objects(reply)) return refusal(reasonOf(reply) || stderr.trim() || 'It gave no reason.');
  const change = isGuard ? wantedChange(reply, toolInput) : '';
  if (change) return refusal(change);
  if (isGuard && asks(reply)) return { outcome: 'asked', message: joined(reasonOf(reply)) };
  return { outcome: 'passed', message: joined(textOf(reply.additionalContext ?? reply.additional_context)) };
}
