import type { Command } from 'commander';

export function addGroupCommands(_program: Command): void {}
