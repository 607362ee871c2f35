import { isKeyRelease, matchesKey } from '@earendil-works/pi-tui';
import type { Project } from '@shared/domain/project';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { Broker } from '@shared/node/broker-client';
import { TaskWatch } from '../drive/watch';
import type { Invocation } from '../invocation';
import { dim, render, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeStatus } from '../views/task';
import { describeWelcome } from './command-words';
import { submit } from './commands';
import { decide } from './decisions';
import { drawHeader } from './header';
import { withVisiblePaste } from './prompts';
import { Screen } from './screen';
import { chooseTrust, ensureModel, readModel } from './set-up';
import { describeStop } from './standing';
import { createSuggestions } from './suggestions';
import type { Workspace } from './workspace';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Ties the screen to one task at a time. What the person starts runs in turn, so that two prompts never compete. */
export class Session implements Workspace {
  readonly screen: Screen;
  model: string | null = null;
  quit = (): void => {};
  private watch: TaskWatch | undefined;
  private work: Promise<void> = Promise.resolve();
  private queued = 0;
  private isConnected = true;
  private isPausing = false;
  private isLeaving = false;
  private hasLeft = false;
  /** The state whose description is on the screen. Nothing is asked about any other. */
  private shown: { task: Task; signal: AbortSignal; wasOffered: boolean } | undefined;

  constructor(
    private readonly invocation: Invocation,
    public broker: Broker,
    public project: Project,
  ) {
    this.screen = new Screen({
      header: (width) => drawHeader(this.project, this.model, this.task, width),
      activity: () => this.describeActivity(),
      keys: () => this.describeKeys(),
    });
  }

  get task(): Task | null {
    return this.watch?.task ?? null;
  }

  private get isTaskRunning(): boolean {
    return this.isConnected && this.task !== null && isRunning(this.task.status);
  }

  /** Returns when the person leaves, with the terminal as it was. */
  async run(first: Task | null): Promise<void> {
    const { editor, tui } = this.screen;
    const { tasks } = await this.broker.call('tasks.list', { projectId: this.project.id });
    for (const { goal } of tasks.toReversed()) editor.addToHistory(render(goal, false));
    await readModel(this);
    editor.setAutocompleteProvider(createSuggestions(this));
    editor.onSubmit = (text) => this.send(text.trim());
    tui.addInputListener((data) =>
      !isKeyRelease(data) && this.takeKey(data) ? { consume: true } : { data: withVisiblePaste(data) },
    );
    this.noticeLoss();
    const left = new Promise<void>((resolve) => (this.quit = resolve));
    for (const signal of ENDING_SIGNALS) process.on(signal, this.quit);
    try {
      this.screen.start();
      this.perform(async () => {
        if (!first && this.project.trustChosenAt === null) {
          this.screen.expectUnasked();
          await chooseTrust(this);
        }
        await this.follow(first, { afresh: true });
        // A request that is being written asks for the model when it is sent.
        if (!first && !editor.getText()) await ensureModel(this);
      });
      await left;
    } finally {
      this.hasLeft = true;
      await this.screen.stop();
      for (const signal of ENDING_SIGNALS) process.off(signal, this.quit);
    }
  }

  async follow(task: Task | null, { afresh = false } = {}): Promise<void> {
    const { transcript } = this.screen;
    if (task && task.id === this.task?.id && !afresh) return this.watch?.update(task);
    if (afresh || !this.task) transcript.reset();
    else transcript.keepStanding();
    this.watch = this.shown = undefined;
    this.invocation.subscriber = {};
    this.screen.scrollToEnd();
    if (!task) return transcript.note(describeWelcome());
    const watch = await TaskWatch.start(this.invocation, task, 0, {
      event: (event) => transcript.event(event),
      delta: (delta) => void (delta.taskId === task.id && transcript.delta(delta)),
    });
    this.watch = watch;
    this.track(watch);
  }

  askAgain(): void {
    if (!this.shown) return this.watch && this.track(this.watch);
    this.shown.wasOffered = false;
    this.offerDecision();
  }

  private track(watch: TaskWatch): void {
    const { task, changed: signal } = watch;
    if (watch !== this.watch || signal.aborted) return;
    signal.addEventListener('abort', () => this.track(watch));
    this.shown = undefined;
    this.screen.transcript.setStanding('');
    if (isRunning(task.status)) return;
    this.isPausing = false;
    const isCurrent = (): boolean => watch === this.watch && !signal.aborted;
    describeStop(this.broker, task).then(
      (text) => {
        if (!isCurrent()) return;
        this.screen.transcript.setStanding(text);
        this.shown = { task, signal, wasOffered: false };
        this.offerDecision();
      },
      (error: unknown) => isCurrent() && this.screen.transcript.fail(error),
    );
  }

  /** A prompt never takes the keys from a message that is being written. */
  private offerDecision(): void {
    const { shown } = this;
    if (!shown?.task.waitingFor || shown.wasOffered || this.queued > 0 || this.screen.editor.getText()) return;
    shown.wasOffered = true;
    this.screen.scrollToEnd();
    this.perform(async () => {
      this.screen.expectUnasked();
      const decided = decide(this, shown.task, shown.signal);
      if (shown.task.waitingFor?.kind !== 'patch') this.screen.readFrom();
      await decided;
      if (shown.signal.aborted) this.screen.scrollToEnd();
    });
  }

  private perform(action: () => Promise<unknown>): void {
    this.queued++;
    this.work = this.work
      .then(async () => {
        if (this.hasLeft) return;
        if (!this.isConnected) await this.reconnect();
        await action();
      })
      .catch((error: unknown) => this.screen.transcript.fail(error))
      .then(() => {
        this.queued--;
        this.offerDecision();
        this.screen.tui.requestRender();
      });
  }

  /** The desktop app takes a background broker's place when it starts, so a lost broker need not be the end. */
  private noticeLoss(): void {
    void this.broker.closed.then(() => {
      this.isConnected = false;
      this.screen.prompt?.finish(null);
      this.screen.transcript.answer(yellow(t`The broker has stopped. Nothing is lost.`));
    });
  }

  private async reconnect(): Promise<void> {
    this.invocation.close();
    this.broker = await this.invocation.broker();
    this.isConnected = true;
    this.noticeLoss();
    await this.follow(this.task, { afresh: true });
  }

  private send(text: string): void {
    const { editor } = this.screen;
    if (!text) return this.goOn();
    editor.addToHistory(text);
    this.screen.scrollToEnd();
    this.perform(async () => {
      let wasTaken = false;
      try {
        wasTaken = await submit(this, text);
      } finally {
        if (!wasTaken && !editor.getText()) editor.setText(text);
      }
    });
  }

  /** Enter with nothing typed. */
  private goOn(): void {
    const { task } = this;
    if (!this.isConnected) this.perform(async () => {});
    else if (task?.waitingFor) this.askAgain();
    else if (task?.actions.includes('resume') && this.queued === 0)
      this.perform(async () => this.follow(await this.broker.call('tasks.resume', { taskId: task.id })));
  }

  private takeKey(data: string): boolean {
    const { editor, prompt, tui } = this.screen;
    const wasLeaving = this.isLeaving;
    this.isLeaving = false;
    if (matchesKey(data, 'ctrl+c')) {
      if (wasLeaving) this.quit();
      else this.interrupt();
    } else if (matchesKey(data, 'ctrl+d') && !prompt && !editor.getText()) this.leave();
    else if (matchesKey(data, 'ctrl+z') && process.platform !== 'win32') this.screen.suspend();
    else if (!this.screen.holdsBack(data)) return false;
    tui.requestRender();
    return true;
  }

  /** A message that was just sent reaches the broker first. */
  private leave(): void {
    if (this.queued > 0) this.perform(async () => this.quit());
    else this.quit();
  }

  private interrupt(): void {
    const { editor, prompt, transcript } = this.screen;
    const pause = async (): Promise<void> => {
      const { task } = this;
      if (!task || !this.isTaskRunning) return;
      this.isPausing = true;
      await this.broker.call('tasks.pause', { taskId: task.id }).catch((error: unknown) => {
        this.isPausing = false;
        // It may have stopped by itself in the meantime.
        if (this.isTaskRunning) transcript.fail(error);
      });
    };
    if (prompt) prompt.finish(null);
    else if (this.isTaskRunning && !this.isPausing) void pause();
    else if (editor.getText()) {
      editor.addToHistory(editor.getExpandedText());
      editor.setText('');
    } else {
      // The request that was just sent may be about to start a turn.
      if (this.queued > 0) this.perform(pause);
      this.isLeaving = true;
    }
  }

  private describeActivity(): string {
    if (!this.task || !this.isTaskRunning) return this.queued > 0 ? dim(t`working…`) : '';
    if (this.isPausing) return t`stopping…`;
    return describeStatus(this.task.status) + (this.screen.transcript.isThinking ? dim(` · ${t`thinking…`}`) : '');
  }

  private describeKeys(): string {
    const { task } = this;
    if (this.isLeaving) return t`Ctrl-C again to leave`;
    if (!this.isConnected) return t`Enter reconnect · Ctrl-D leave`;
    if (this.isTaskRunning) return t`Type to steer · Ctrl-C stop`;
    if (this.screen.editor.getText()) return t`Enter send · Ctrl-J new line · Ctrl-C clear`;
    if (task?.waitingFor) return t`Enter decide · or type a reply · / commands`;
    if (task?.actions.includes('resume')) return t`Enter resume · or type what to do instead · / commands`;
    return t`/ commands · @ mention · ↑ history · Ctrl-D leave`;
  }
}
