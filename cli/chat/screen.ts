import {
  type Component,
  Container,
  Editor,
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
  prompt: Pick<Prompt<never>, 'finish' | 'keys'> | undefined;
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
  private ticker: NodeJS.Timeout | undefined;

  constructor(private readonly chrome: Chrome) {
    this.header = drawn((width) => chrome.header(width));
    this.footer = drawn((width) => {
      const isLong = this.scroller.scrollTop > 0 && width >= 80;
      return [spread(dim(` ${this.prompt?.keys() ?? chrome.keys()}`), isLong ? dim(t`PgUp for more `) : '', width)];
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
  scrollToStanding(): void {
    this.tui.renderNow();
    this.scroller.scrollTo(this.transcript.rowOfStanding(this.tui.terminal.columns));
    this.tui.requestRender();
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
        this.prompt = undefined;
        this.show(this.editor);
        resolve(value);
      };
      signal?.addEventListener('abort', withdraw);
      this.prompt = prompt;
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

  askLine(title: string, signal?: AbortSignal, initial?: string): Promise<string | null> {
    return this.ask(new LinePrompt(title, { initial }), signal);
  }
}
