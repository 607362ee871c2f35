// What both clients must say alike about decisions. No schema is imported, so that they can load it.
import { type CommandKind, riskOfKind } from './command-kinds';
import type { Permit } from './permit';
import type { Task, ToolRequest } from './task';

/** Added to a narrowed plan's `nonGoals`. The request still asks for all, and the coder and the reviewer both read it. */
export const STEPS_LEFT_OUT = 'Whatever the request asks for beyond these steps. The user took the other steps out.';

/** Whether the task stands still until the user acts, other than by the user's own pause. */
export function waitsForUser({ waitingFor, status, actions }: Task): boolean {
  return waitingFor !== null || (status !== 'paused' && actions.includes('resume'));
}

/** The rules that approving for the project would save. Having read changed scripts means nothing to another task. */
export function rulesFor({ why, permits, mcp }: ToolRequest): Permit[] {
  if (mcp?.approval === 'always') return [];
  return why === 'changedScript' ? [] : permits.filter(({ action }) => action !== 'scripts');
}

export type HighRiskKind = {
  [Kind in CommandKind]: (typeof riskOfKind)[Kind] extends 'high' ? Kind : never;
}[CommandKind];

export function isHighRisk(kind: CommandKind): kind is HighRiskKind {
  return riskOfKind[kind] === 'high';
}

/** Characters that draw nothing, pass for a plain space, or reorder their neighbours. */
const invisible = /(?![ \n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** For what is approved by reading it. A file's text keeps its lines and tabs; a command or a path is one line. */
export function showInvisible(text: string, { keepLayout = false } = {}): string {
  const escaped = text.replace(invisible, (character) => {
    if (character === '\t' && keepLayout) return character;
    const code = (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
    return code.length > 4 ? `\\u{${code}}` : `\\u${code}`;
  });
  return keepLayout ? escaped : escaped.replaceAll('\n', '\\n');
}
