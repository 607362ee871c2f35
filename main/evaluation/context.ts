import type { Caller } from '@shared/domain/caller';
import type { CaseResult, Evaluation } from '@shared/domain/evaluation';
import type { Remote } from '@shared/rpc/peer';
import type { ProjectSource } from '@shared/workers/exec-evaluation';
import type { WholeExecProtocol } from '@shared/workers/exec-review';
import type { ApiServices } from '../api/context';
import type { TaskRecord } from '../tasks/record';

export interface EvaluationContext extends ApiServices {
  caller: Caller;
  tenant: string;
}

/** The same, while a run is at work. */
export interface EvaluationRun extends EvaluationContext {
  evaluation: Evaluation;
  /** The run's own worker. */
  exec: Remote<WholeExecProtocol>;
  signal: AbortSignal;
}

export type Verdict = Pick<CaseResult, 'state' | 'note' | 'testOutput'>;

/** One piece of work for a model, whichever kind of run it is from. */
export interface Case {
  title: string;
  folderName: string;
  source: ProjectSource;
  goal: string;
  issue?: string;
  checks: string[];
  closedPaths: string[];
  /** Comes once the task has stopped. `patch` is its artifact. */
  conclude(record: TaskRecord, patch: string | null): Promise<Verdict>;
}

export interface Skipped {
  skipped: string;
}
