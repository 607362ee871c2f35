// Some models write a call into their text or their thinking, where the server's parser has missed it.
import type { Reply, ToolCall } from '@shared/domain/conversation';
import { isJsonObject, parseJson } from '@shared/domain/json-values';
import type { WireRequest } from './provider';
import { newCallId, refuseTooDeep, refuseTooManyCalls } from './reply-builder';

type Tools = WireRequest['tools'];
/** What was read from a position on. Null stands for a call that is incomplete, or to a tool that is not offered. */
type Reading = { calls: ToolCall[]; end: number } | null;

/** What only quotes a call: a fenced block, closed or not, inline code, or a quoted line. */
const quotation = /^[ \t]*(?<fence>`{3,}(?!`)|~{3,}(?!~))[^]*?(?:^[ \t]*\k<fence>|(?![^]))|`[^`\n]*`|^ *>.*/;
const opening =
  /(?<json>(?:<tool_call>|\[TOOL_CALLS\])\s*(?=[[{]))|(?:<tool_call>\s*)?<function=(?<name>[^\s<>]{1,128})>/;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  return Object.assign(new RegExp(pattern, 'y'), { lastIndex: at }).exec(text);
}

function endOfJson(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && '{['.includes(character)) depth++;
    else if (!inString && '}]'.includes(character) && --depth === 0) return at + 1;
  }
  return start;
}

function callOf(value: unknown, tools: Tools): ToolCall | null {
  const { name, parameters, arguments: given = parameters ?? {} } = (value ?? {}) as Record<string, unknown>;
  const args = typeof given === 'string' ? parseJson(given) : given;
  const tool = tools.find((offered) => offered.name === name);
  if (!tool || !isJsonObject(args)) return null;
  return { id: newCallId(), name: tool.name, arguments: JSON.stringify(refuseTooDeep(args)) };
}

function readJson(text: string, start: number, tools: Tools): Reading {
  const end = endOfJson(text, start);
  const values = [parseJson(text.slice(start, end))].flat();
  refuseTooManyCalls(values.length);
  const calls = values.map((value) => callOf(value, tools));
  return calls.length > 0 && calls.every((call) => call !== null) ? { calls, end } : null;
}

/** `<parameter=KEY>VALUE</parameter>` for each argument, or one JSON object. Only the schema tells a value's type. */
function readFunction(text: string, start: number, name: string, tools: Tools): Reading {
  const fields = tools.find((tool) => tool.name === name)?.parameters.properties ?? {};
  const entries: [string, unknown][] = [];
  let at = start;
  for (let found; (found = matchAt(/\s*<parameter=([^\s<>]+)>\n?([^]*?)\n?<\/parameter>/, text, at));) {
    const [whole, key = '', value = ''] = found;
    // The value before had lost its closing tag, and has swallowed the next one.
    if (/^<parameter=/m.test(value)) return null;
    entries.push([key, fields[key]?.type === 'string' ? value : (parseJson(value) ?? value)]);
    at += whole.length;
  }
  const json = at === start && matchAt(/\s*\{/, text, at) ? text.slice(at, (at = endOfJson(text, at))) : undefined;
  const closing = matchAt(/\s*<\/(function|tool_call)>/, text, at);
  const call = callOf({ name, arguments: json ?? Object.fromEntries(entries) }, tools);
  return closing && call && { calls: [call], end: at + closing[0].length };
}

/** The calls in a text, and the text without them. */
function extract(text: string, tools: Tools): Pick<Reply, 'text' | 'calls'> | null {
  // Without a tag, only a reply that is nothing but a call counts as one.
  const bare = /^\s*\{\s*"(name|type|arguments)"/.test(text) ? readJson(text, 0, tools) : null;
  if (bare && !text.slice(bare.end).trim()) return { text: '', calls: bare.calls };

  const scanner = new RegExp(`${quotation.source}|${opening.source}`, 'gm');
  const calls: ToolCall[] = [];
  let [rest, from] = ['', 0];
  for (let found; (found = scanner.exec(text));) {
    const { json, name } = found.groups ?? {};
    if (!json && !name) continue;
    const reading = name
      ? readFunction(text, scanner.lastIndex, name, tools)
      : readJson(text, scanner.lastIndex, tools);
    if (!reading) return null;
    refuseTooManyCalls(calls.push(...reading.calls));
    rest += text.slice(from, found.index);
    from = scanner.lastIndex = reading.end + (matchAt(/\s*<\/tool_call>/, text, reading.end)?.[0].length ?? 0);
  }
  return { text: calls.length > 0 ? (rest + text.slice(from)).trim() : text, calls };
}

/** Null where the model began a call that cannot be run. Then none of the reply's calls is. */
export function withTextCalls(reply: Reply, tools: Tools): Reply | null {
  if (reply.calls.length > 0 || tools.length === 0) return reply;
  // Thinking that goes on to an answer has only considered its calls.
  const isSilent = !reply.text.trim();
  const found = extract(isSilent ? (reply.reasoning?.text ?? '') : reply.text, tools);
  return found && { ...reply, calls: found.calls, text: isSilent ? reply.text : found.text };
}
