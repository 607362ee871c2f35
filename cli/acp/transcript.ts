import { randomUUID } from 'node:crypto';
import type { PlanEntry, SessionUpdate, ToolCall } from '@agentclientprotocol/sdk';
import { describeDenial } from '@shared/domain/denials';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { PlanVersion } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { readOutput } from '../drive/command-output';
import { count, lines, oneLine, paragraphs } from '../terminal/text';
import { describeReview } from '../views/changes';
import { describeError } from '../views/error';
import { describeRun, summariseEvent } from '../views/event';
import { describeLimit } from '../views/limit';
import { describeCitations } from '../views/modes';
import { shortId } from '../views/next-steps';
import { describeGrant } from '../views/plan';
import { describeQuestion } from '../views/task';
import type { Editor } from './editor';
import { asContent, inlineCode } from './markdown';
import { describeCall, namesFiles, toolCallId } from './tool-calls';

type EventOf<Type> = Extract<TaskEvent, { type: Type }>;

/** What these hand in is shown by events of its own. */
const handingIn = ['ask_user', 'submit_plan', 'submit_review'];
const stepStatuses = { pending: 'pending', running: 'in_progress', done: 'completed', skipped: 'completed' } as const;

export function planEntriesOf({ steps, plan }: Task): PlanEntry[] {
  const proposed = plan?.content.steps.map(({ title }) => ({ title, state: 'pending' }) as const) ?? [];
  return (steps.length > 0 ? steps : proposed).map(({ title, state }) => ({
    content: state === 'skipped' ? `${title} (skipped)` : title,
    priority: 'medium',
    status: stepStatuses[state],
  }));
}

function outlinePlan({ content, grant }: PlanVersion): string {
  return paragraphs(
    lines(`Plan: ${content.goal}`, ...content.steps.map(({ title }, index) => `  ${index + 1}. ${oneLine(title)}`)),
    lines('It allows', describeGrant(grant)),
  );
}

export interface TranscriptHost {
  editor: Editor;
  broker(): Promise<Broker>;
  /** Whether the user's words that now come back were typed in this editor, which shows them already. */
  takeEcho(): boolean;
}

/** Turns one task's events into the editor's updates, alike for live ones and for a replay. */
export class Transcript {
  private reply = { id: randomUUID(), text: '' };
  private thoughtId = randomUUID();
  private readonly diffs = new Map<string, ToolCall['content']>();
  /** The engine's own checks ask like a call, and no result follows. */
  private readonly ownChecks = new Set<string>();
  private readonly outputs = new Map<string, string>();

  constructor(
    private readonly host: TranscriptHost,
    private readonly task: () => Task,
  ) {}

  delta({ role, channel, text }: MessageDelta): void {
    // A researcher speaks to the role that asked.
    if (role === 'researcher') return;
    if (channel === 'text') return this.stream(text);
    const content = { type: 'text', text } as const;
    this.host.editor.send({ sessionUpdate: 'agent_thought_chunk', messageId: this.thoughtId, content });
  }

  event(event: TaskEvent): void {
    const { editor } = this.host;
    switch (event.type) {
      case 'session-started':
        return this.quoteUser(event.goal);
      case 'user-message':
        return this.quoteUser(event.about ? `${event.about}: ${event.text}` : event.text);
      case 'questions-answered':
        return this.quoteUser(event.answers.join('\n'));
      case 'plan-rejected':
        return this.quoteUser(event.feedback);
      case 'assistant-message':
        return this.finishReply(event.text);
      case 'status-changed':
        return this.endReply();
      case 'approval-required': {
        if (event.request.tool === 'checks') this.ownChecks.add(event.request.callId);
        const call = describeCall(this.task(), event.request, event.request.args);
        return editor.send({ sessionUpdate: 'tool_call', ...call, status: 'pending' });
      }
      case 'approval-answered':
        if (this.ownChecks.has(event.callId))
          editor.updateCall({ toolCallId: this.idOf(event), status: event.approved ? 'completed' : 'failed' });
        return this.quoteUser(event.message);
      case 'tool-start':
        return handingIn.includes(event.tool) ? undefined : editor.enqueue(() => this.startCall(event));
      case 'tool-result':
        return editor.enqueue(() => this.finishCall(event));
      case 'command-started':
        return event.callId === null ? this.startRun(event) : undefined;
      case 'command-finished':
        return editor.enqueue(() => this.finishRun(event));
      default: {
        const view = this.describe(event);
        if (view) this.endReply();
        return editor.show(view);
      }
    }
  }

  private describe(event: TaskEvent): string {
    switch (event.type) {
      case 'plan-required':
        return outlinePlan(event.plan);
      case 'plan-approved':
        return event.inAdvance ? 'This plan is approved already.' : '';
      case 'questions-required':
        return paragraphs(...event.questions.map(describeQuestion));
      case 'review-completed':
        return describeReview(event.review, shortId(this.task()));
      case 'citations-checked':
        return describeCitations(event.citations, event.sentBack);
      case 'limit-reached':
        return describeLimit(event);
      case 'repair-started':
        return `The failure goes back to the model: repair ${summariseEvent(event)}.`;
      case 'hook-ran':
        return event.outcome === 'passed' ? '' : `Hook ${summariseEvent(event)}`;
      case 'model-switched':
        return `${event.failed} failed, so ${event.model} takes over. ${event.cause}`;
      case 'context-compacted':
        return `The context went ${summariseEvent(event)}.`;
      case 'rewound':
        return `Rewound ${summariseEvent(event)}.`;
      case 'committed':
        return `Committed as ${summariseEvent(event)}.`;
      case 'notice':
        return event.message;
      case 'applied':
        return `Applied to ${count(event.paths.length, 'file')}.`;
      case 'rolled-back':
        return event.paths.length > 0 ? `Rolled back in ${count(event.paths.length, 'file')}.` : 'Discarded.';
      case 'failed':
      case 'interrupted':
        return describeError(event.error);
      default:
        return '';
    }
  }

  private idOf({ callId }: { callId: string }): string {
    return toolCallId(this.task(), `call/${callId}`);
  }

  private quoteUser(text: string): void {
    if (!text || this.host.takeEcho()) return;
    const content = { type: 'text', text } as const;
    this.host.editor.send({ sessionUpdate: 'user_message_chunk', messageId: randomUUID(), content });
  }

  private stream(text: string): void {
    if (!text) return;
    this.reply.text += text;
    const content = { type: 'text', text } as const;
    this.host.editor.send({ sessionUpdate: 'agent_message_chunk', messageId: this.reply.id, content });
  }

  private endReply(): void {
    if (this.reply.text) this.stream('\n\n');
    this.reply = { id: randomUUID(), text: '' };
    this.thoughtId = randomUUID();
  }

  /** What was streamed cannot be taken back, so a reply that has turned out otherwise is sent anew. */
  private finishReply(text: string): void {
    const whole = text.trim();
    if (!whole.startsWith(this.reply.text.trim())) this.endReply();
    this.stream(whole.slice(this.reply.text.trimStart().length));
    this.endReply();
  }

  private async startCall(event: EventOf<'tool-start'>): Promise<SessionUpdate[]> {
    const { taskId, callId, tool } = event;
    const args = namesFiles(tool)
      ? await (await this.host.broker()).call('timeline.arguments', { taskId, callId })
      : null;
    const call = describeCall(this.task(), event, args);
    if (call.content.length > 0) this.diffs.set(callId, call.content);
    return [{ sessionUpdate: 'tool_call', ...call, status: 'in_progress' }];
  }

  private finishCall(event: EventOf<'tool-result'>): SessionUpdate[] {
    const { callId, error, preview } = event;
    const diffs = this.diffs.get(callId);
    this.diffs.delete(callId);
    const content = error ? asContent(describeError(error)) : (diffs ?? asContent(preview, { keepLines: true }));
    const status = error ? 'failed' : 'completed';
    return [{ sessionUpdate: 'tool_call_update', toolCallId: this.idOf(event), status, content }];
  }

  private startRun(event: EventOf<'command-started'>): void {
    this.outputs.set(event.runId, event.output);
    this.host.editor.send({
      sessionUpdate: 'tool_call',
      toolCallId: toolCallId(this.task(), `run/${event.runId}`),
      kind: 'execute',
      title: `${event.check ? 'Check' : 'Set up'}: ${inlineCode(describeRun(event))}`,
      status: 'in_progress',
    });
  }

  private async finishRun(event: EventOf<'command-finished'>): Promise<SessionUpdate[]> {
    const { taskId, runId, passed, error, denials = [] } = event;
    const artifact = this.outputs.get(runId);
    if (artifact === undefined) return [];
    const tail = await readOutput(await this.host.broker(), { taskId, artifact });
    const view = lines(tail.trim(), error?.message, ...denials.map(describeDenial));
    return [
      {
        sessionUpdate: 'tool_call_update',
        toolCallId: toolCallId(this.task(), `run/${runId}`),
        status: passed ? 'completed' : 'failed',
        content: asContent(view, { keepLines: true }),
      },
    ];
  }
}
