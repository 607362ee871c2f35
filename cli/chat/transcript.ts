import { Container, Spacer } from '@earendil-works/pi-tui';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Plan } from '@shared/domain/plan';
import { isRunning } from '@shared/domain/task-status';
import { toErrorData } from '@shared/errors';
import { Progress } from '../drive/progress';
import { bold, count, cyan, dim, green, indent, lines, oneLine, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeError } from '../views/error';
import { Block, Reply } from './paint';

/** What these say is shown as a question, a plan or a review. */
const SHOWN_OTHERWISE = ['ask_user', 'submit_plan', 'submit_review'];

const spoken = (text: string): string => `${cyan('›')} ${indent(text.replace(/.+/g, bold)).trimStart()}`;

/** The conversation so far, and after it what the task waits for. */
export class Transcript extends Container {
  /** Whether the model reasons, and has said nothing yet. */
  isThinking = false;
  private readonly past = new Container();
  private readonly standing = new Block();
  private progress = new Progress();
  private arriving: { reply: Reply; text: string } | undefined;
  private endsInSteps = false;
  private plan: Plan | undefined;

  constructor(
    private readonly changed: () => void,
    private readonly scrollToEnd: () => void,
  ) {
    super();
    this.addChild(this.past);
    this.addChild(this.standing);
  }

  reset(): void {
    this.past.clear();
    this.progress = new Progress();
    this.arriving = undefined;
    this.endsInSteps = false;
    this.setStanding('');
  }

  /** It is replaced whenever the task moves on. */
  setStanding(text: string): void {
    this.standing.setText(text && `\n${text}`);
    this.changed();
  }

  rowOfStanding(width: number): number {
    return this.past.render(width).length;
  }

  /** Leaves it in the conversation, so that what follows comes after it. */
  keepStanding(): void {
    this.past.addChild(new Block(this.standing.text));
    this.setStanding('');
  }

  note(text: string): void {
    this.past.addChild(new Block(`\n${text}`));
    this.endsInSteps = false;
    this.changed();
  }

  /** The reply to something that the person did. It comes last, where they are looking. */
  answer(text: string): void {
    if (this.standing.text) this.standing.setText(`${this.standing.text}\n\n${text}`);
    else this.note(text);
    this.scrollToEnd();
    this.changed();
  }

  fail(error: unknown): void {
    this.answer(describeError(toErrorData(error)));
  }

  delta({ channel, text }: MessageDelta): void {
    this.isThinking = channel === 'reasoning';
    if (channel === 'text') this.write((this.arriving?.text ?? '') + text);
  }

  event(event: TaskEvent): void {
    this.isThinking = false;
    if (event.type === 'assistant-message') {
      this.write(event.text);
      this.arriving = undefined;
    } else if (event.type === 'status-changed') {
      if (!isRunning(event.to)) this.arriving = undefined;
    } else {
      // A request that is tried again streams its reply from the start.
      const isRetry = event.type === 'model-switched' || (event.type === 'notice' && event.notice === 'modelRetry');
      if (isRetry) {
        this.arriving?.reply.setText('');
        this.arriving = undefined;
      }
      const [step, milestone] = [this.describeStep(event), this.describeMilestone(event)];
      if (milestone) this.note(milestone);
      else if (step) {
        this.past.addChild(new Block(this.endsInSteps ? step : `\n${step}`));
        this.endsInSteps = true;
      }
    }
    this.changed();
  }

  private write(text: string): void {
    if (!this.arriving) {
      if (!text.trim()) return;
      this.arriving = { reply: new Reply(), text };
      this.past.addChild(new Spacer());
      this.past.addChild(this.arriving.reply);
      this.endsInSteps = false;
    }
    this.arriving.text = text;
    this.arriving.reply.setText(text.trim());
    this.changed();
  }

  private describeStep(event: TaskEvent): string {
    if (event.type === 'tool-start' && SHOWN_OTHERWISE.includes(event.tool)) return '';
    const step = this.progress.describe(event);
    // Here the chevron is the person's own mark.
    return event.type === 'tool-start' || event.type === 'command-started' ? step.replace('›', '•') : step;
  }

  private describeMilestone(event: TaskEvent): string {
    switch (event.type) {
      case 'session-started':
        return event.goal && spoken(event.goal);
      case 'user-message':
        return spoken(event.about ? `${event.about}: ${event.text}` : event.text);
      case 'questions-required':
        return lines(...event.questions.map(({ text }) => `${yellow('?')} ${indent(text).trimStart()}`));
      case 'questions-answered':
        return lines(...event.answers.map(spoken));
      case 'plan-required':
        this.plan = event.plan.content;
        return '';
      case 'plan-approved': {
        const steps = (this.plan?.steps ?? []).map(({ title }, index) => dim(`  ${index + 1}. ${oneLine(title)}`));
        return lines(`${green('✓')} ${t`Plan approved: ${oneLine(this.plan?.goal ?? '')}`}`, ...steps);
      }
      case 'plan-rejected':
        return lines(`${yellow('✗')} ${t`Plan rejected`}`, indent(event.feedback));
      case 'approval-answered':
        return event.approved
          ? `${green('✓')} ${t`Allowed`}`
          : lines(`${yellow('✗')} ${t`Refused`}`, indent(event.message));
      case 'rolled-back':
        return event.paths.length > 0 ? `${yellow('↶')} ${t`Rolled back ${count(event.paths.length, 'file')}.`}` : '';
      default:
        return '';
    }
  }
}
