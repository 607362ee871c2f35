import { randomBytes } from 'node:crypto';
import type { Reply, ToolCall } from '@shared/domain/conversation';
import { isTooDeep, TOO_DEEP } from '@shared/domain/json-depth';
import { parseJson } from '@shared/domain/json-values';
import type { OnDelta } from '../model';
import { ExcessiveReply } from './failures';

/** Only a model that is stuck in a loop gets there. */
const MAX_CALLS = 1000;

/** A piece of a call as a server streams it. Any field can be absent, null or empty. */
export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
}

type OpenCall = ToolCall & { index: CallDelta['index'] };

export function refuseTooManyCalls(count: number): void {
  if (count > MAX_CALLS) throw new ExcessiveReply(`it makes more than ${MAX_CALLS} tool calls`);
}

export function refuseTooDeep<Value>(value: Value): Value {
  if (isTooDeep(value)) throw new ExcessiveReply(TOO_DEEP);
  return value;
}

/** Some servers encode the arguments twice. */
function finalArguments(text: string): string {
  const inner = String(text.startsWith('"{') ? (parseJson(text) ?? text) : text);
  refuseTooDeep(parseJson(inner));
  return inner.trim() ? inner.toWellFormed() : '{}';
}

export function newCallId(): string {
  return `call_${randomBytes(8).toString('hex')}`;
}

function argumentText({ function: called }: CallDelta): string {
  const given = called?.arguments ?? '';
  return typeof given === 'string' ? given : JSON.stringify(refuseTooDeep(given));
}

/** Puts a streamed reply together, and passes its text on as it comes. */
export class ReplyBuilder {
  private text = '';
  private reasoning: Reply['reasoning'];
  private readonly calls: OpenCall[] = [];

  constructor(private readonly onDelta: OnDelta) {}

  addText(text: unknown): void {
    if (typeof text !== 'string' || !text) return;
    this.text += text;
    this.onDelta('text', text);
  }

  addReasoning(field: string, text: unknown): void {
    if (typeof text !== 'string' || !text) return;
    this.reasoning ??= { field, text: '' };
    this.reasoning.text += text;
    this.onDelta('reasoning', text);
  }

  addCall(delta: CallDelta): void {
    const { index, id, function: called } = delta;
    refuseTooManyCalls(this.calls.length + 1);
    this.calls.push({ index, id: id || '', name: called?.name || '', arguments: argumentText(delta) });
  }

  addCallDelta(delta: CallDelta): void {
    const call = this.callContinuedBy(delta);
    if (!call) return this.addCall(delta);
    call.id ||= delta.id || '';
    call.name ||= delta.function?.name || '';
    call.arguments += argumentText(delta);
  }

  build(): Reply {
    const calls = this.calls
      .filter((call) => call.name || call.arguments)
      .map(({ id, name, arguments: text }) => ({
        id: id || newCallId(),
        name,
        arguments: finalArguments(text),
      }));
    // A server without a parser for the model's thinking leaves it at the start of the text.
    const [tagged = '', thought] = /^\s*<think>([^]*?)<\/think>\s*/.exec(this.text) ?? [];
    const given = this.reasoning ?? (thought?.trim() ? { field: 'think', text: thought } : undefined);
    const reasoning = given && { ...given, text: given.text.toWellFormed() };
    return { text: this.text.slice(tagged.length).toWellFormed(), calls, ...(reasoning && { reasoning }) };
  }

  /** Servers leave out, repeat and reuse both ids and indexes, so a delta continues a call unless something differs. */
  private callContinuedBy(delta: CallDelta): OpenCall | undefined {
    const { id, index, function: called } = delta;
    const call = this.calls.findLast(
      (open) => (!id || !open.id || open.id === id) && (index ?? open.index) === (open.index ?? index),
    );
    if (!call?.name || !called?.name) return call;
    const beginsAnother =
      called.name !== call.name || (/^\s*\{/.test(argumentText(delta)) && parseJson(call.arguments) !== undefined);
    return beginsAnother ? undefined : call;
  }
}
