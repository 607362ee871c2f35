import type { Checkpoint } from '@shared/domain/checkpoint';
import type { Citation } from '@shared/domain/modes';
import type { PlanVersion, Question } from '@shared/domain/plan';
import type { Review } from '@shared/domain/review';
import type { Denial } from '@shared/domain/sandbox';
import type { LimitReached, ToolRequest } from '@shared/domain/task';
import type { AgentRole, ApprovalScope, CheckKind, RunPurpose } from '@shared/domain/vocabulary';
import type { TaskEvent } from '@shared/domain/events';
import type { ErrorData } from '@shared/errors';

/** `stopped` is work that the task left unfinished. */
export type Progress = 'running' | 'passed' | 'failed' | 'stopped';

export interface Run {
  runId: string;
  command: string;
  check: CheckKind | null;
  purpose?: RunPurpose;
  /** The artifact that holds the output. */
  output: string;
  progress: Progress;
  exitCode?: number | null;
  error?: ErrorData | null;
  durationMs?: number;
  /** Set for a background job. */
  job?: { port: number | null };
  denials?: Denial[];
}

export type PlanDecision = { outcome: 'approved' | 'approvedInAdvance' } | { outcome: 'rejected'; feedback: string };

/** `undo` is the checkpoint that was saved just before. */
export type EntryBody =
  | { kind: 'user'; text: string; about?: string; continues?: string }
  | { kind: 'assistant'; role: AgentRole; text: string }
  | { kind: 'questions'; callId: string; questions: Question[]; answers?: string[] }
  | { kind: 'plan'; plan: PlanVersion; edited?: boolean; decision?: PlanDecision }
  | { kind: 'approval'; request: ToolRequest; answer?: { approved: boolean; message: string; scope?: ApprovalScope } }
  | {
      kind: 'tool';
      callId: string;
      tool: string;
      subject: string;
      reason: string;
      /** Set for a subagent's call. */
      depth?: number;
      progress: Progress;
      runs: Run[];
      result?: { error: ErrorData | null; preview: string; durationMs: number };
    }
  | { kind: 'checks'; runs: Run[] }
  | { kind: 'setup'; runs: Run[] }
  | { kind: 'repair'; attempt: number; of: number }
  | { kind: 'citations'; citations: Citation[]; sentBack: boolean }
  | { kind: 'review'; review: Review }
  | ({ kind: 'limit' } & LimitReached)
  | { kind: 'notice'; notice: Extract<TaskEvent, { type: 'notice' }>['notice']; message: string }
  | { kind: 'error'; error: ErrorData }
  | { kind: 'worktree'; branch: string; worktree: string }
  | { kind: 'milestone'; milestone: 'paused' | 'resumed' | 'cancelled' | 'ready' | 'discarded' | 'recheck' }
  | { kind: 'checkpoint'; checkpoint: Checkpoint }
  | { kind: 'rewound'; to: number; toReason: Checkpoint['reason']; undo: number }
  | { kind: 'restored'; path: string; undo?: number }
  | { kind: 'updated'; conflicts: string[]; undo?: number }
  | { kind: 'committed'; event: Extract<TaskEvent, { type: 'committed' }> }
  | {
      kind: 'engine';
      event: Extract<
        TaskEvent,
        { type: 'model-switched' | 'context-compacted' | 'step-progress' | 'board-message' | 'lessons-recalled' }
      >;
    }
  | { kind: 'landed'; landingId: string; count: number }
  | { kind: 'written'; by: 'apply' | 'rollback'; count: number };

/** `sequence` is that of the event which began the entry. */
export type Entry = EntryBody & { sequence: number };
export type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;

export interface Conversation {
  entries: readonly Entry[];
  /** The reply that is being streamed. */
  stream: { role: AgentRole; text: string; reasoning: string } | null;
}

export const emptyConversation: Conversation = { entries: [], stream: null };
