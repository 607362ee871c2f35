import type { Command } from 'commander';

export function addAssetCommands(_program: Command): void {}
