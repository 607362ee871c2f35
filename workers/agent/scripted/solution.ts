// The script of an evaluation's harness test: it makes the edits that its request holds.
import type { Message } from '@shared/domain/conversation';
import { SOLUTION_MARK, type SolutionEdit } from '@shared/domain/evaluation-terms';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { Call, Line } from './line';

function findSolution([opening]: readonly Message[]): SolutionEdit[] | null {
  const line = opening?.text.split('\n').find((text) => text.startsWith(`${SOLUTION_MARK}[{`));
  return line ? (JSON.parse(line.slice(SOLUTION_MARK.length)) as SolutionEdit[]) : null;
}

function editCall({ path, oldText, newText }: SolutionEdit): Call {
  return oldText === null
    ? { name: 'create_file', args: { path, content: newText } }
    : { name: 'edit_file', args: { path, oldText, newText } };
}

/** Null where the request holds no solution. */
export function solutionLine(role: AgentRole, conversation: readonly Message[]): Line | null {
  const edits = findSolution(conversation);
  if (!edits) return null;
  const text = 'I am a script that tests the harness.';
  if (conversation.some(({ kind }) => kind === 'assistant')) return { text };
  if (role === 'coder') return { text, calls: edits.map(editCall) };
  if (role === 'reviewer')
    return { text, calls: [{ name: 'submit_review', args: { summary: 'A script reviews nothing.', findings: [] } }] };
  const goal = 'Make the edits of the reference solution';
  const step = {
    title: goal,
    kind: 'edit' as const,
    expectedFiles: edits.map(({ path }) => path),
    expectedCommands: [],
  };
  return { text, calls: [{ name: 'submit_plan', args: { goal, steps: [step] } }] };
}
