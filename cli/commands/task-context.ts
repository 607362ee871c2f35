import type { Command } from 'commander';

export function addTaskContextCommands(_program: Command): void {}
