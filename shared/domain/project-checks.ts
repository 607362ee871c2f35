import type { Check, Project } from './project';

/** Those that the user has named for the project, or else those that were detected. */
export function checksOf({ preferences, facts }: Project): Check[] {
  return preferences?.checks?.length ? preferences.checks : facts.checks;
}
