// SKELETON
import type { Command } from 'commander';

export function addSemanticCommands(_program: Command): void {}
