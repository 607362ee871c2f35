import type { Command } from 'commander';

export function addBriefCommands(_program: Command): void {}
