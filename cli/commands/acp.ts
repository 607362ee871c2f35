import type { Command } from 'commander';
import { action } from '../invocation';

export function addAcpCommand(program: Command): void {
  program
    .command('acp')
    .description('be the agent of an editor, by the Agent Client Protocol on standard input and output')
    .action(action(async (invocation) => (await import('../acp/serve')).serveEditor(invocation)));
}
