import type { AgentRole } from '@shared/domain/vocabulary';
import analyst from './analyst.md?raw';
import coder from './coder.md?raw';
import everyRole from './every-role.md?raw';
import planner from './planner.md?raw';
import researcher from './researcher.md?raw';
import reviewer from './reviewer.md?raw';

const prompts: Record<AgentRole, string> = { planner, coder, reviewer, analyst, researcher };

/** The same text for every task, so that servers can cache it. What is particular to a task comes from the broker. */
export function systemPrompt(role: AgentRole): string {
  return `${prompts[role]}\n${everyRole}`;
}
