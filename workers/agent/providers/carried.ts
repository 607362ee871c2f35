import path from 'node:path';
import type { Message, ToolCall } from '@shared/domain/conversation';
import { parsePatch } from '@shared/tools/patch';
import { readGitNames, unquote } from '@shared/tools/patch-names';
import type { Carried } from '@shared/workers/agent';
import { clearedOutput } from '../context-window';

const commandTools = new Set(['run_command', 'run_check', 'get_command_output', 'get_diagnostics']);
const wasRefused = /^\w+_NOT_(ALLOWED|TRUSTED):/;
const quotesLines = /^ *\d+\t/m;
const instructionsHeading = /^# .*\bAGENTS\.md$/m;

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, captured = '']) => captured);
}

function filesOfDiffs(text: string): string[] {
  const renamed = captures(text, /^rename to (.+)$/gm).map(unquote);
  return [...captures(text, /^diff --git (.+)$/gm).map((fields) => readGitNames(fields).to ?? ''), ...renamed];
}

function filesNamedBy({ arguments: text }: ToolCall): string[] {
  try {
    const args = JSON.parse(text) as { path?: unknown; patch?: unknown };
    if (typeof args.patch === 'string') return parsePatch(args.patch).map(({ from, to }) => to ?? from ?? '');
    return typeof args.path === 'string' ? [args.path] : [];
  } catch {
    return [];
  }
}

function filesOfCall(call: ToolCall, { text, isError }: Extract<Message, { kind: 'tool' }>): string[] {
  switch (call.name) {
    case 'read_file':
      return isError || text === clearedOutput ? [] : filesNamedBy(call);
    // The call itself holds the file's text, and an edit that missed is answered with the nearest lines.
    case 'create_file':
    case 'edit_file':
    case 'apply_patch':
      return isError && !quotesLines.test(text) ? [] : filesNamedBy(call);
    case 'search_text':
    case 'find_references':
      return isError ? [] : captures(text, /^(.+?):\d+:/gm);
    case 'get_git_diff':
      return filesOfDiffs(text);
    default:
      return [];
  }
}

/** Whose content these messages hold, judged by what is left of them after they were fitted to the window. */
export function carriedBy(messages: Message[]): Carried {
  const calls = new Map<string, ToolCall>();
  const files: string[][] = [];
  let commandOutput = false;
  for (const message of messages) {
    const { kind, text } = message;
    if (kind === 'assistant') for (const call of message.calls) calls.set(call.id, call);
    if (kind === 'user')
      files.push(filesOfDiffs(text), message.files ?? [], instructionsHeading.test(text) ? ['AGENTS.md'] : []);
    const call = kind === 'tool' && calls.get(message.callId);
    if (call) files.push(filesOfCall(call, message));
    const isOutput = kind === 'tool' ? commandTools.has(message.name) : kind === 'user' && message.clearable;
    if (isOutput && text !== clearedOutput && !wasRefused.test(text)) commandOutput = true;
  }
  const newestFirst = files.reverse().flat().filter(Boolean);
  return { files: [...new Set(newestFirst.map((file) => path.posix.normalize(file)))], commandOutput };
}
