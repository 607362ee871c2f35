import type { Attachment, Citation, StepProgress } from '@shared/domain/modes';
import type { Review } from '@shared/domain/review';

export interface ModeOptions {
  /** What must hold when the task is done, in the user's words. */
  criteria?: string[];
  attachments?: Attachment[];
  /** What mode `review` looks at, unless it is the uncommitted work. */
  reviewed?: {
    label: string;
    /** A patch that does not apply to the project: only its own lines are known. */
    isDetached: boolean;
  };
}

/** What the engine has found out while the task ran. */
export interface TaskProgress {
  /** Empty where the plan is not this task's own, and so is not followed. */
  steps?: StepProgress[];
  citations?: Citation[];
  /** How often the present answer has gone back for its citations. */
  citationRepairs?: number;
  /** The changed files that the latest reviewer was not shown whole. */
  notShown?: string[];
  /** Set while mode `review` is at work. A large diff has several. */
  parts?: { length: number; count: number; reviews: Review[] };
}
