// Apart from the schemas, so that thin clients can use them without typebox.

export const suiteLanguages = ['javascript', 'python', 'go'] as const;
export type SuiteLanguage = (typeof suiteLanguages)[number];

/** `predicted` and `empty` are SWE-bench's: there is a patch for its harness to judge, or there is none. */
export const caseStates = ['waiting', 'running', 'solved', 'unsolved', 'predicted', 'empty', 'skipped'] as const;
export type CaseState = (typeof caseStates)[number];

/** For one task, from its creation to its last reply. */
export const defaultMinutes = { suite: 10, swebench: 30 } as const;
export const MAX_MINUTES = 600;
/** As many tasks as run at once by default. More would only wait in the queue, against their own clock. */
export const MAX_JOBS = 5;
/** It is parsed in the broker, and a hundred times what the suite's baseline takes. */
export const MAX_BASELINE_LENGTH = 200_000;

/** The ids of the projects that an evaluation makes begin with this. They and their tasks are in no list. */
export const EVALUATION_PROJECT_PREFIX = 'evaluation-';

export function isEvaluationProject(projectId: string): boolean {
  return projectId.startsWith(EVALUATION_PROJECT_PREFIX);
}

export function isDone(state: CaseState): boolean {
  return state !== 'waiting' && state !== 'running';
}

/** In the request of a scripted run, this begins the line that holds the edits for the script to make. */
export const SOLUTION_MARK = 'Reference solution, for the script: ';

export interface SolutionEdit {
  path: string;
  /** Null creates the file. */
  oldText: string | null;
  newText: string;
}
