import type { Attachment, Citation, StepProgress } from '@shared/domain/modes';
import type { PlanStep } from '@shared/domain/plan';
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
    /** All that lies at a path, and no change. */
    isPath?: boolean;
  };
}

/** What the engine has found out while the task ran. */
export interface TaskProgress {
  /** Empty where none are followed. */
  steps?: StepProgress[];
  /** Those of a follow-up, whose plan was made for the earlier request and only says what is allowed. */
  ownSteps?: PlanStep[];
  citations?: Citation[];
  /** How often the present answer has gone back for its citations. */
  citationRepairs?: number;
  /** The changed files that the latest reviewer was not shown whole. */
  notShown?: string[];
  /** Set while mode `review` is at work. A large diff has several. */
  parts?: { length: number; count: number; reviews: Review[] };
}
