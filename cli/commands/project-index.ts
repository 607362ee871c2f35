// SKELETON
import type { Command } from 'commander';

export function addIndexCommands(_program: Command): void {}
