import type { AgentRole } from '@shared/domain/vocabulary';
import analyst from './analyst.md?raw';
import coder from './coder.md?raw';
import compactAnalyst from './compact/analyst.md?raw';
import compactCoder from './compact/coder.md?raw';
import compactEveryRole from './compact/every-role.md?raw';
import compactPlanner from './compact/planner.md?raw';
import compactResearcher from './compact/researcher.md?raw';
import compactReviewer from './compact/reviewer.md?raw';
import everyRole from './every-role.md?raw';
import planner from './planner.md?raw';
import researcher from './researcher.md?raw';
import reviewer from './reviewer.md?raw';

const prompts: Record<AgentRole, string> = { planner, coder, reviewer, analyst, researcher };
const compactPrompts: Record<AgentRole, string> = {
  planner: compactPlanner,
  coder: compactCoder,
  reviewer: compactReviewer,
  analyst: compactAnalyst,
  researcher: compactResearcher,
};

/** The same text for every task, so that servers can cache it. What is particular to a task comes from the broker. */
export function systemPrompt(role: AgentRole, compact = false): string {
  return compact ? `${compactPrompts[role]}\n${compactEveryRole}` : `${prompts[role]}\n${everyRole}`;
}
