import type { Command } from 'commander';

export function addGitCommands(_program: Command): void {}
