import type { Command } from 'commander';

export function addBranchCommands(program: Command): void {
  void program;
}
