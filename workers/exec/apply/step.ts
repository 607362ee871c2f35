import type { Entry } from '../files/entry';

/** What happens to one file, as it would look on disk. Paths start at the project, and differ for a rename. */
export interface Step<Content = Entry> {
  from: string;
  to: string;
  before: Content | null;
  after: Content | null;
}

/** What happens at one path. */
export interface Write<Content = Entry> {
  path: string;
  before: Content | null;
  after: Content | null;
}

export function pathsOf(steps: Step<unknown>[]): string[] {
  return [...new Set(steps.flatMap(({ from, to }) => [from, to]))].sort();
}

export function reversed({ from, to, before, after }: Step): Step {
  return { from: to, to: from, before: after, after: before };
}

/** Removals come first, because they free the places of files and folders that follow. */
export function writesOf(steps: Step[]): Write[] {
  const writes = steps.flatMap(({ from, to, before, after }): Write[] => {
    if (from === to) return [{ path: to, before, after }];
    return [
      { path: from, before, after: null },
      { path: to, before: null, after },
    ];
  });
  return [...writes.filter(({ after }) => !after), ...writes.filter(({ after }) => after)];
}
