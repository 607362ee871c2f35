import { purposeWords } from '@shared/domain/check-wording';
import { clipEnd } from '@shared/domain/clip';
import { describeDenial } from '@shared/domain/denials';
import type { TaskEvent } from '@shared/domain/events';
import { shortCommit } from '@shared/domain/ways-out';
import { count, duration, oneLine } from '../terminal/text';
import { checkpointReasons } from './checkpoints';
import { shortId } from './next-steps';
import { describeLimit } from './limit';
import { describeStatus } from './task';

/** About a terminal's line. `--json` has the whole text. */
const MAX_TEXT_LENGTH = 120;

const brief = (text: string): string => oneLine(clipEnd(text.trim(), MAX_TEXT_LENGTH));

export function describeRun({ command, purpose }: Extract<TaskEvent, { type: 'command-started' }>): string {
  return purpose ? `${command} (${purposeWords[purpose]})` : command;
}

/** The gist of an event, for its line in the timeline. */
export function summariseEvent(event: TaskEvent): string {
  switch (event.type) {
    case 'session-started':
      return brief(event.goal);
    case 'status-changed':
      return describeStatus(event.to);
    case 'user-message':
      return brief(event.about ? `${event.about}: ${event.text}` : event.text);
    case 'messages-taken':
      return count(event.sequences.length, 'message');
    case 'assistant-message':
      return brief(event.text);
    case 'questions-required':
      return brief(event.questions.map(({ text }) => text).join(' '));
    case 'questions-answered':
      return brief(event.answers.join('; '));
    case 'plan-required':
      return brief(event.plan.content.goal);
    case 'plan-approved':
      return `version ${event.planVersion}${event.inAdvance ? ', in advance' : ''}`;
    case 'plan-rejected':
      return brief(event.feedback);
    case 'worktree-ready':
      return event.branch;
    case 'tool-start':
      return brief(`${event.tool} ${event.subject}`);
    case 'tool-result':
      return brief(`${event.tool} ${event.error ? event.error.message : duration(event.durationMs)}`);
    case 'approval-required':
      return brief(`${event.request.tool} ${event.request.subject}`);
    case 'approval-answered':
      return brief(`${event.approved ? 'approved' : 'rejected'} ${event.message}`);
    case 'command-started':
      return brief(event.job ? `${event.command}, as job ${event.runId}` : describeRun(event));
    case 'command-finished':
      if (event.denials) return brief(event.denials.map(describeDenial).join(' '));
      return brief(event.error?.message ?? `exit ${event.exitCode} after ${duration(event.durationMs)}`);
    case 'hook-ran':
      return brief(`${event.hookEvent} ${event.outcome}: ${event.command}`);
    case 'repair-started':
      return `${event.attempt} of ${event.of}`;
    case 'changes-updated':
      return `${count(event.files, 'file')}, +${event.additions} -${event.deletions}`;
    case 'review-completed':
      return count(event.review.findings.length, 'finding');
    case 'choice-changed':
      return `${count(event.files, 'file')} and ${count(event.hunks, 'hunk')} rejected`;
    case 'recheck-started':
      return 'the accepted part, on your present files';
    case 'file-restored':
      return brief(event.path);
    case 'updated-from-checkout':
      return brief(event.conflicts.length > 0 ? `to redo: ${event.conflicts.join(', ')}` : 'no conflicts');
    case 'checkpoint-saved':
      return `${event.checkpoint.number}, ${checkpointReasons[event.checkpoint.reason]}`;
    case 'rewound':
      return `to checkpoint ${event.to}; checkpoint ${event.undo} undoes it`;
    case 'model-switched':
      return brief(`from ${event.failed} to ${event.model}: ${event.cause}`);
    case 'context-compacted':
      return `from ${event.tokensBefore} to ${event.tokensAfter} tokens${event.summarised ? '' : ', without a summary'}`;
    case 'step-progress':
      return brief(`step ${event.step} ${event.state}: ${event.title}`);
    case 'citations-checked':
      return `${event.citations.filter(({ verified }) => verified).length} of ${event.citations.length} verified`;
    case 'board-message':
      return brief(`${event.sender}: ${event.text}`);
    case 'lessons-recalled':
      return count(event.count, 'lesson');
    case 'asset-deleted':
      return brief(event.asset);
    case 'limit-reached':
      return describeLimit(event);
    case 'notice':
      return brief(event.message);
    case 'committed':
      return brief(`${shortCommit(event.commit)} on ${event.commit.branch}`);
    case 'applied':
      return brief(
        `${event.landingId ? `in landing ${shortId({ id: event.landingId })}: ` : ''}${event.paths.join(', ')}`,
      );
    case 'rolled-back':
      return brief(event.paths.join(', '));
    case 'failed':
    case 'interrupted':
      return brief(event.error.message);
    case 'patch-required':
    case 'completed':
      return '';
  }
}
