import { type Message, type Part, withQuoteAsData } from '@shared/domain/conversation';
import type { EventBody, TaskEvent } from '@shared/domain/events';
import type { WaitingFor } from '@shared/domain/task';
import { canMove, isWorking, type TaskStatus } from '@shared/domain/task-status';
import { type ErrorData, ForgeError } from '@shared/errors';
import type { Redactor } from '../gate/redact';
import type { MessageRow, TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

/** Clients go by these words. And a request or a plan must be shown exactly, or a project's "secret" could hide a command. */
const exactFields = new Set(['type', 'from', 'to', 'code', 'callId', 'output', 'request', 'plan']);

function redactFields<Value>(value: Value, redactor: Redactor): Value {
  if (typeof value === 'string') return redactor.redact(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => redactFields(item, redactor)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    exactFields.has(name) ? field : redactFields(field, redactor),
  ]);
  return Object.fromEntries(fields) as Value;
}

export function maskPart(part: Part, redactor: Redactor): Part {
  const [title, text, reason] = [redactor.redact(part.title), redactor.redact(part.text), redactor.redact(part.reason)];
  return { ...part, title, text, reason };
}

function forModel(message: Message, redactor: Redactor): Message {
  if (message.kind === 'assistant') return message;
  const text = redactor.redact(message.text);
  const quotesOutput = message.kind === 'user' && message.clearable;
  const given = message.kind === 'user' ? message.parts : undefined;
  const parts = given?.map((part) => maskPart(part, redactor));
  const isMasked = text !== message.text || parts?.some((part, index) => part.text !== given?.[index]?.text);
  return {
    ...message,
    text: quotesOutput ? withQuoteAsData(text) : text,
    ...(parts && { parts }),
    ...(isMasked && { masked: true }),
  };
}

/** One transaction on one task. The row, its events and whatever goes into `tables` commit together or not at all. */
export class TaskChange {
  readonly events: TaskEvent[] = [];
  readonly time: string = new Date().toISOString();

  constructor(
    readonly row: TaskRow,
    readonly tables: Tables,
    readonly redactor: Redactor,
  ) {}

  emit(given: EventBody): void {
    const body = redactFields(given, this.redactor);
    this.events.push({ version: 1, taskId: this.row.id, sequence: ++this.row.sequence, time: this.time, ...body });
  }

  /** The only way to change a status, so that none changes without its event or against the state machine. */
  moveTo(to: TaskStatus, waitingFor: WaitingFor | null = null): void {
    const from = this.row.status;
    if (!canMove(from, to)) throw new ForgeError('INVALID_TASK_STATE', `A task cannot go from ${from} to ${to}.`);
    Object.assign(this.row, { status: to, waitingFor, error: null });
    if (isWorking(to)) this.row.resumeAt = to;
    this.emit({ type: 'status-changed', from, to });
  }

  approvePlan({ inAdvance }: { inAdvance: boolean }): void {
    this.row.planApproved = true;
    this.row.counters.rounds = 0;
    this.emit({ type: 'plan-approved', planVersion: this.row.planVersion, inAdvance });
    this.moveTo('approved');
  }

  /** `error` says why the change was not applied, or not checked, as had been asked. */
  offerPatch(error: ErrorData | null = null): void {
    this.emit({ type: 'patch-required' });
    this.moveTo('awaitingPatchApproval', { kind: 'patch' });
    this.row.error = error;
  }

  complete(): void {
    this.moveTo('completed');
    this.emit({ type: 'completed' });
  }

  recordApplied(paths: string[], landingId?: string): void {
    this.row.applied = paths;
    this.emit({ type: 'applied', paths, ...(landingId && { landingId }) });
    this.complete();
  }

  lastMessage(thread: string): Promise<MessageRow | null> {
    return this.tables.messages.first({ taskId: this.row.id, thread }, { position: 'DESC' });
  }

  /** All that a model is sent comes through here, so this is where secrets are masked. Its own words stay as they are. */
  async appendMessage(thread: string, message: Message): Promise<void> {
    const content = forModel(message, this.redactor);
    const position = ((await this.lastMessage(thread))?.position ?? -1) + 1;
    await this.tables.messages.insert({ taskId: this.row.id, thread, position, content, createdAt: this.time });
  }

  /** A conversation can be copied in the middle of a reply's calls, and a provider refuses a call without a result. */
  async answerOpenCalls(thread: string): Promise<void> {
    const rows = await this.tables.messages.find({ taskId: this.row.id, thread }, { order: { position: 'ASC' } });
    const start = rows.findLastIndex(({ content }) => content.kind === 'assistant');
    const reply = rows[start]?.content;
    if (reply?.kind !== 'assistant') return;
    const text =
      'CANCELLED: The user stopped the task before this call had finished. Look at the files before you repeat it.';
    for (const { id, name } of reply.calls.slice(rows.length - start - 1)) {
      await this.appendMessage(thread, { kind: 'tool', callId: id, name, text, isError: true });
    }
  }
}
