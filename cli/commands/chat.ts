import type { Command } from 'commander';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { TASK_ID_HELP } from './options';

export function hasScreen(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== 'dumb';
}

async function chat(invocation: Invocation, taskId: string | undefined): Promise<void> {
  if (invocation.json || !hasScreen())
    throw new UsageError('The terminal mode needs a terminal, and prints no JSON.', 'Scripts use "forgepilot run".');
  await (await import('../chat')).chat(invocation, taskId);
}

export function addChatCommand(program: Command): void {
  program
    .command('chat')
    .description('work in this terminal; "forgepilot" alone does the same')
    .argument('[id]', `a task to pick up: ${TASK_ID_HELP}`)
    .action(action(chat));
}
