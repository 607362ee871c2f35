import type { Command } from 'commander';

export function addCheckCommands(_program: Command): void {}
