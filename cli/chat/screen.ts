import {
  type Component,
  Container,
  Editor,
  matchesKey,
  ProcessTerminal,
  ScrollView,
  TuiAltScreen,
  VStack,
} from '@earendil-works/pi-tui';
import { cyan, dim } from '../terminal/text';
import { t } from '../terminal/words';
import { drawn, fit, ink, paint, spread } from './paint';
import { type Choice, LinePrompt, Menu, type Prompt } from './prompts';
import { Transcript } from './transcript';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
/** Most steps after a prompt are over within this, and a spinner for them would only flicker. */
const QUIET_MS = 200;
/** An Enter that comes sooner than this after a prompt appeared by itself was meant for something else. */
const SETTLE_MS = 500;
/** The mark that there is more covers the last row, which the next page must show again. */
const PAGE_OVERLAP = 2;

/** The parts that follow the task. They are read at each frame. */
export interface Chrome {
  header(width: number): string[];
  /** What is being waited for, or an empty string. */
  activity(): string;
  keys(): string;
}

/** The header, the conversation, and under them the composer or a prompt. */
export class Screen {
  readonly tui = new TuiAltScreen(new ProcessTerminal(), true, undefined, {
    wheelScrollLines: 3,
    scrollToEndIndicator: () => ink.inverse(paint(` ${t`↓ PgDn for more`} `)),
  });
  readonly transcript: Transcript = new Transcript(
    () => this.tui.requestRender(),
    () => this.scrollToEnd(),
  );
  readonly editor = new Editor(
    this.tui,
    {
      borderColor: ink.dim,
      selectList: {
        selectedPrefix: ink.cyan,
        selectedText: ink.cyan,
        description: ink.dim,
        scrollInfo: ink.dim,
        noMatch: ink.dim,
      },
    },
    { paddingX: 1, autocompleteMaxVisible: 8 },
  );
  prompt: Pick<Prompt<never>, 'finish' | 'keys' | 'approves'> | undefined;
  private readonly dock = new Container();
  private readonly scroller = new ScrollView(this.transcript, {
    follow: 'end',
    primary: true,
    scrollbarTrackStyle: ink.dim,
    scrollbarThumbStyle: String,
  });
  private readonly header: Component;
  private readonly footer: Component;
  private readonly conversation: Component;
  private quietUntil = 0;
  private isNextUnasked = false;
  private settling: NodeJS.Timeout | undefined;
  private ticker: NodeJS.Timeout | undefined;

  constructor(private readonly chrome: Chrome) {
    this.header = drawn((width) => chrome.header(width));
    this.footer = drawn((width) => {
      const keys = this.describeKeys();
      const isLong = this.scroller.scrollTop > 0 && width >= 80;
      return [spread(dim(` ${keys}`), isLong ? dim(t`PgUp for more `) : '', width)];
    });
    const activity = drawn((width) => {
      const text = this.prompt || Date.now() < this.quietUntil ? '' : chrome.activity();
      const frame = SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length);
      return text ? ['', fit(` ${cyan(frame)} ${text}`, width)] : [''];
    });
    this.conversation = new VStack([
      { component: this.header, shrink: 0 },
      { component: this.scroller, basis: 0, grow: 1, minSize: 1 },
      { component: new VStack([activity, this.dock, this.footer]), basis: 'auto', shrink: 1, minSize: 1 },
    ]);
  }

  start(): void {
    this.show(this.editor);
    this.tui.setSuspendSignalHandler(() => this.suspend());
    this.tui.start();
    this.ticker = setInterval(() => !this.prompt && this.chrome.activity() && this.tui.requestRender(), FRAME_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.ticker);
    clearTimeout(this.settling);
    // The release of the last key would otherwise reach the shell.
    await this.tui.terminal.drainInput(200);
    this.tui.stop({ preserveScreen: true });
  }

  /** Gives the terminal back to the shell, and returns after `fg`. */
  suspend(): void {
    this.tui.stop({ preserveScreen: true });
    process.kill(0, 'SIGTSTP');
    this.tui.start();
    this.tui.requestRender(true);
  }

  scrollToEnd(): void {
    this.scroller.scrollToEnd();
  }

  /** What is approved is read from its start, also where it is longer than the screen. */
  readFrom(row = this.transcript.rowOfStanding(this.tui.terminal.columns)): void {
    this.tui.renderNow();
    this.scroller.scrollTo(row);
    // The time that the drawing took was no time to read.
    if (this.settling) this.settle();
    this.tui.requestRender();
  }

  /** The next prompt appears by itself, perhaps under fingers that are busy with something else. */
  expectUnasked(): void {
    this.isNextUnasked = true;
  }

  /** Whether this key is an Enter that must not reach the prompt yet. */
  holdsBack(data: string): boolean {
    if (!this.prompt || !matchesKey(data, 'enter')) return false;
    if (this.isUnread) this.scroller.scrollBy(Math.max(1, this.scroller.viewportHeight - PAGE_OVERLAP));
    else if (!this.settling) return false;
    // Starting again keeps a key that is held down from ever getting through.
    this.settle();
    return true;
  }

  private get isUnread(): boolean {
    return Boolean(this.prompt?.approves) && !this.scroller.isFollowingEnd;
  }

  private settle(): void {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.settling = undefined;
      this.tui.requestRender();
    }, SETTLE_MS);
  }

  private describeKeys(): string {
    if (!this.prompt) return this.chrome.keys();
    if (this.isUnread) return t`Enter read on · ↑↓ move · Esc back`;
    return this.settling ? '' : this.prompt.keys();
  }

  private guard<Value>(prompt: Prompt<Value>): void {
    this.isNextUnasked = false;
    this.settle();
    if (!(prompt instanceof Menu)) return;
    prompt.onWords = (start, data) => {
      prompt.finish(null);
      this.editor.insertTextAtCursor(start);
      this.editor.handleInput(data);
    };
  }

  private show(component: Component, fillsScreen = false): void {
    this.quietUntil = Date.now() + QUIET_MS;
    this.dock.clear();
    if (!fillsScreen) this.dock.addChild(component);
    const keys = drawn((width) => [fit(dim(` ${this.prompt?.keys() ?? ''}`), width)]);
    this.tui.setLayoutRoot(
      fillsScreen ? new VStack([this.header, { component, basis: 0, grow: 1 }, keys]) : this.conversation,
    );
    this.tui.setFocus(component);
    this.tui.requestRender();
  }

  /** Null if the person backs out, or `signal` withdraws the question. */
  ask<Value>(prompt: Prompt<Value>, signal?: AbortSignal): Promise<Value | null> {
    if (signal?.aborted) return Promise.resolve(null);
    return new Promise((resolve) => {
      const withdraw = (): void => {
        this.transcript.note(dim(t`The task has moved on elsewhere.`));
        prompt.finish(null);
      };
      prompt.finish = (value) => {
        signal?.removeEventListener('abort', withdraw);
        clearTimeout(this.settling);
        this.prompt = this.settling = undefined;
        this.show(this.editor);
        resolve(value);
      };
      signal?.addEventListener('abort', withdraw);
      this.prompt = prompt;
      if (this.isNextUnasked) this.guard(prompt);
      this.show(prompt, prompt.fillsScreen);
    });
  }

  /** A choice that is `false` is not offered. */
  async choose<const Value>(
    title: string,
    choices: (Choice<Value> | false)[],
    signal?: AbortSignal,
  ): Promise<Value | null> {
    const offered = choices.filter((choice) => choice !== false);
    return (await this.ask(new Menu(title, offered), signal))?.[0] ?? null;
  }

  /** With `signal` it is about a task, and what was written is kept, whatever becomes of the question. */
  async askLine(title: string, signal?: AbortSignal, initial?: string): Promise<string | null> {
    const prompt = new LinePrompt(title, { initial });
    const answer = await this.ask(prompt, signal);
    if (signal) this.editor.addToHistory(prompt.text);
    if (answer === null && signal?.aborted) this.editor.insertTextAtCursor(prompt.text);
    return answer;
  }
}
