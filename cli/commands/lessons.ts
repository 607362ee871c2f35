import type { Command } from 'commander';

export function addLessonCommands(_program: Command): void {}
