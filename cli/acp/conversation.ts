import type { McpServer, SessionConfigOption } from '@agentclientprotocol/sdk';
import { EventCursor } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Project } from '@shared/domain/project';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError, hasCode } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { type Choices, describeOptions, workingMode } from './choices';
import { showChange } from './diffs';
import type { Editor } from './editor';
import type { BrokerLink, Listener } from './link';
import { describeWaysOn, type Picked, presentTask } from './routing';
import { toolCallId } from './tool-calls';
import { planEntriesOf, Transcript, type TranscriptHost } from './transcript';

interface Followed {
  task: Task;
  cursor: EventCursor;
  transcript: Transcript;
}

/** What the protocol calls a session: tasks that were begun from one another, as the editor is shown them. */
export class Conversation implements Listener, TranscriptHost {
  choices: Choices = { mode: 'execute' };
  /** The names of the saved model profiles. */
  profiles: string[] = [];
  readonly picked: Picked = { hasSwitched: false, hasNewSettings: false };
  /** The editor's servers that the user has not been asked about. */
  offeredServers: McpServer[] = [];
  /** Answers given so far, one a prompt, to the questions of one call. */
  answering: { id: string; answers: string[] } | undefined;
  /** Set while a prompt is being worked on. */
  turn: { stop: AbortController; ended: Promise<unknown> } | undefined;

  private readonly followed = new Map<string, Followed>();
  /** Tasks that continue one of these, and have been heard of only by their first event. */
  private readonly successors = new Set<string>();
  private readonly watchers = new Set<() => void>();
  private expectsEcho = false;
  private shownPlan = '';

  constructor(
    readonly id: string,
    readonly project: Pick<Project, 'id' | 'path'>,
    readonly editor: Editor,
    private readonly link: BrokerLink,
  ) {}

  /** Oldest first. */
  get tasks(): Task[] {
    return [...this.followed.values()].map(({ task }) => task);
  }

  get options(): SessionConfigOption[] {
    return describeOptions(this.choices, this.profiles);
  }

  broker(): Promise<Broker> {
    return this.link.connected();
  }

  newest(task: Task): Task {
    return this.followed.get(task.id)?.task ?? task;
  }

  /** Calls `react` whenever a task moves on. Returns a function that ends this. */
  watch(react: () => void): () => void {
    this.watchers.add(react);
    return () => void this.watchers.delete(react);
  }

  /** Takes in a copy of a task. A task that is new here is shown from the event above `after`. */
  track(task: Task, after = 0): Followed {
    let followed = this.followed.get(task.id);
    if (!followed) {
      const transcript = new Transcript(this, () => this.newest(task));
      followed = { task, transcript, cursor: new EventCursor(task.id, (event) => transcript.event(event), after) };
      this.followed.set(task.id, followed);
    }
    if (task.sequence >= followed.task.sequence) followed.task = task;
    this.watchers.forEach((react) => react());
    return followed;
  }

  /** Shows all that has happened to the task, and returns it as it then is. */
  async catchUp(task: Task): Promise<Task> {
    const { cursor } = this.track(task);
    const broker = await this.broker();
    this.track(await broker.call('tasks.get', { taskId: task.id }));
    await cursor.catchUp(broker);
    this.showPlan(this.newest(task));
    return this.newest(task);
  }

  /** Reads the tasks anew: the broker may have been away, and the user may have deleted some. */
  async refresh(): Promise<void> {
    await this.link.broker();
    for (const task of this.tasks) {
      await this.catchUp(task).catch((error: unknown) => {
        if (!hasCode(error, 'TASK_NOT_FOUND')) throw error;
        this.followed.delete(task.id);
      });
    }
  }

  /** Makes a call that carries what the user has just typed, which must not be shown to them a second time. */
  async sendOwnWords(call: (broker: Broker) => Promise<Task>): Promise<Task> {
    const broker = await this.broker();
    this.expectsEcho = true;
    try {
      return await this.catchUp(await call(broker));
    } finally {
      this.expectsEcho = false;
    }
  }

  takeEcho(): boolean {
    const { expectsEcho } = this;
    this.expectsEcho = false;
    return expectsEcho;
  }

  choose(choice: Partial<Choices>): void {
    const { mode } = this.choices;
    this.choices = { ...this.choices, ...choice };
    if (mode === this.choices.mode) return;
    this.editor.send({ sessionUpdate: 'current_mode_update', currentModeId: this.choices.mode });
    this.editor.send({ sessionUpdate: 'config_option_update', configOptions: this.options });
  }

  async open(taskIds: string[], { replay }: { replay: boolean }): Promise<void> {
    const broker = await this.broker();
    this.link.listeners.add(this);
    for (const taskId of taskIds) {
      const task = await broker.call('tasks.get', { taskId });
      this.track(task, replay ? 0 : task.sequence);
      await this.catchUp(task);
      if (replay && task.changes.length > 0 && !isRunning(task.status)) this.showWholeChange(broker, task);
    }
    const task = presentTask(this.tasks);
    if (!task) return;
    this.choices = { mode: workingMode(task), profile: task.profile ?? undefined };
    if (replay) this.editor.say(describeWaysOn(task));
    await this.editor.flush();
  }

  close(): void {
    this.link.listeners.delete(this);
  }

  event(event: TaskEvent): void {
    if (event.type === 'session-started' && this.followed.has(event.continues ?? '')) this.successors.add(event.taskId);
    this.followed.get(event.taskId)?.cursor.accept(event);
  }

  delta(delta: MessageDelta): void {
    this.followed.get(delta.taskId)?.transcript.delta(delta);
  }

  task(task: Task): void {
    const before = this.followed.get(task.id)?.task;
    // A prompt that has lost the broker says so, and the next one catches up.
    if (this.successors.delete(task.id)) this.catchUp(task).catch(() => {});
    if (!before) return;
    this.track(task);
    this.showPlan(this.newest(task));
    if (this.choices.mode === 'plan' && workingMode(before) === 'plan') this.choose({ mode: workingMode(task) });
    // The protocol asks for permission only during a prompt.
    if (!this.turn && isRunning(before.status) && !isRunning(task.status)) this.editor.say(describeWaysOn(task));
  }

  lost(): void {
    const detail = 'Nothing is lost. "/run" goes on with the task.';
    this.turn?.stop.abort(new ForgeError('PROCESS_EXITED', 'The broker stopped.', { detail, recoverable: true }));
  }

  private showPlan(task: Task): void {
    const entries = planEntriesOf(task);
    if (task.id !== this.tasks.findLast(({ plan }) => plan)?.id || this.shownPlan === JSON.stringify(entries)) return;
    this.shownPlan = JSON.stringify(entries);
    this.editor.send({ sessionUpdate: 'plan', entries });
  }

  private showWholeChange(broker: Broker, task: Task): void {
    const call = { toolCallId: toolCallId(task, 'change'), title: 'The whole change', kind: 'edit' } as const;
    this.editor.enqueue(async () => [
      { sessionUpdate: 'tool_call', ...call, status: 'completed', ...(await showChange(broker, task)) },
    ]);
  }
}
