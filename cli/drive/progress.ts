import { clipEnd } from '@shared/domain/clip';
import { describeDenial } from '@shared/domain/denials';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { PlanVersion } from '@shared/domain/plan';
import { isRunning } from '@shared/domain/task-status';
import { print, write } from '../terminal/output';
import { cyan, dim, duration, green, indent, lines, oneLine, red, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeRun, summariseEvent } from '../views/event';
import { describeCitations, describeStepProgress } from '../views/modes';
import { describeGrant } from '../views/plan';
import { describeStatus } from '../views/task';

/** Keeps a call to about one line of a terminal. */
const MAX_SUBJECT_LENGTH = 100;

/** Prints a task's work as it happens. What the task then waits for is left to the caller. */
export class Progress {
  /** What has been shown of the reply that is arriving. */
  private streamed = '';
  private isThinking = false;
  private plan: PlanVersion | undefined;
  private readonly commands = new Map<string, string>();

  readonly delta = ({ channel, text }: MessageDelta): void => {
    // A log file gets each reply once, whole, even where a request is tried again.
    if (!process.stdout.isTTY) return;
    if (channel === 'text') this.stream(text);
    else if (!this.isThinking && !this.streamed) {
      this.isThinking = true;
      print(dim('  thinking…'));
    }
  };

  readonly event = (event: TaskEvent): void => {
    if (event.type === 'assistant-message') {
      const [shown, whole] = [this.streamed.trimEnd(), event.text.trim()];
      if (!whole.startsWith(shown)) this.endReply();
      this.stream(whole.slice(this.streamed.length));
    }
    const line = this.describe(event);
    if (line || event.type === 'assistant-message') this.endReply();
    if (line) print(line);
  };

  endReply(): void {
    if (this.streamed && !this.streamed.endsWith('\n')) print();
    this.streamed = '';
    this.isThinking = false;
  }

  private stream(piece: string): void {
    const text = this.streamed ? piece : piece.trimStart();
    const continuesLine = this.streamed !== '' && !this.streamed.endsWith('\n');
    write(continuesLine ? text.replace(/\n(?=[^\n])/g, '\n  ') : indent(text));
    this.streamed += text;
  }

  /** Empty for an event that is not worth a line. */
  describe(event: TaskEvent): string {
    switch (event.type) {
      case 'status-changed':
        return isRunning(event.to) && event.to !== 'queued' ? `${cyan('●')} ${describeStatus(event.to)}` : '';
      case 'plan-required':
        this.plan = event.plan;
        return '';
      case 'plan-approved':
        if (!event.inAdvance || !this.plan) return '';
        return indent(lines(t`Plan, approved in advance: ${this.plan.content.goal}`, describeGrant(this.plan.grant)));
      case 'tool-start':
        return dim(
          `${'  '.repeat(1 + (event.depth ?? 0))}› ${oneLine(clipEnd(`${event.tool} ${event.subject}`.trim(), MAX_SUBJECT_LENGTH))}`,
        );
      case 'tool-result':
        return event.error ? indent(yellow(t(event.error.message)), 4) : '';
      case 'command-started': {
        const command = oneLine(describeRun(event));
        this.commands.set(event.runId, command);
        return event.callId === null ? dim(`  › ${command}`) : '';
      }
      case 'command-finished': {
        const outcome = event.error ? t(event.error.message) : event.passed ? '' : t`exit ${String(event.exitCode)}`;
        const note = dim([outcome, duration(event.durationMs)].filter(Boolean).join(', '));
        return lines(
          `  ${event.passed ? green('✓') : red('✗')} ${this.commands.get(event.runId) ?? 'command'}  ${note}`,
          ...(event.denials ?? []).map((denial) => indent(yellow(oneLine(t(describeDenial(denial)))), 4)),
        );
      }
      case 'hook-ran':
        if (event.outcome === 'passed')
          return event.rewrote ? dim(t`  A hook has changed ${oneLine(event.path ?? '')}.`) : '';
        return yellow(t`  Hook ${summariseEvent(event)}`);
      case 'repair-started':
        return yellow(t`  The failure goes back to the model: repair ${event.attempt} of ${event.of}.`);
      case 'recheck-started':
        return t`  Checking the accepted part, merged onto your files as they are now.`;
      case 'updated-from-checkout':
        if (event.conflicts.length === 0) return t`  The task now builds on your present files.`;
        return yellow(
          t`  These conflict with your present files, so the model redoes them: ${oneLine(event.conflicts.join(', '))}`,
        );
      case 'model-switched':
        return indent(yellow(oneLine(t`${event.failed} failed, so ${event.model} takes over. ${t(event.cause)}`)));
      case 'context-compacted':
        return dim(t`  The context went ${t(summariseEvent(event))}.`);
      case 'step-progress':
        return event.state === 'pending' ? '' : indent(describeStepProgress(event));
      case 'citations-checked':
        return indent(describeCitations(event.citations, event.sentBack));
      case 'board-message':
        return `  ${summariseEvent(event)}`;
      case 'lessons-recalled':
        return dim(t`  Recalled ${summariseEvent(event)} from earlier tasks.`);
      case 'notice':
        return indent(yellow(t(event.message)));
      default:
        return '';
    }
  }
}
