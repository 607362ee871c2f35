import type { Command } from 'commander';

export function addLandingCommands(program: Command): void {
  void program;
}
