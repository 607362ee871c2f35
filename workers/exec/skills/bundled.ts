import findRootCause from './bundled/find-root-cause.md?raw';
import refactorSafely from './bundled/refactor-safely.md?raw';
import writeSkill from './bundled/write-skill.md?raw';
import writeTests from './bundled/write-tests.md?raw';
import type { FoundSkill } from './find';
import { parseSkill } from './parse';

const texts = {
  'find-root-cause': findRootCause,
  'refactor-safely': refactorSafely,
  'write-skill': writeSkill,
  'write-tests': writeTests,
};

/** They are instructions alone, and have no folder. */
export const bundledSkills: FoundSkill[] = Object.entries(texts).map(([name, text]) => ({
  ...parseSkill(text, name),
  folder: '',
  root: '',
  problem: null,
}));
