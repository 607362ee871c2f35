// Loaded on demand, with xterm.js.
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { type ITerminalOptions, Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { isMac } from '../commands/keys';
import { matchColours } from './colours';
import { isAnswer, keyMeaning } from './keys';

/** xterm.js yields to the page between writes and never inside one, and this many line feeds take a few milliseconds. */
const WRITE_BYTES = 4096;
/** Each highlight is an element of the page. */
const MAX_HIGHLIGHTS = 500;
const MIN_CONTRAST = 4.5;

export interface ScreenListener {
  input(data: string, kind: 'text' | 'binary' | 'answer'): void;
  resized(): void;
  selected(text: string): void;
  /** `index` is -1 where there are too many to count. */
  matched(matches: { index: number; count: number }): void;
  linkClicked(address: string): void;
  key(meaning: 'copy' | 'find' | 'leave'): void;
}

/** One xterm.js. It has no clipboard add-on, so no escape sequence can reach the clipboard. */
export class Screen {
  readonly xterm: Terminal;
  private readonly fitter = new FitAddon();
  private readonly searcher = new SearchAddon({ highlightLimit: MAX_HIGHLIGHTS });
  private readonly observer = new ResizeObserver(() => this.fit());
  private replaysUnderWay = 0;

  constructor(
    private readonly host: HTMLElement,
    options: ITerminalOptions,
    listener: ScreenListener,
  ) {
    const xterm = (this.xterm = new Terminal({
      fontFamily: getComputedStyle(host).getPropertyValue('--font-code'),
      minimumContrastRatio: MIN_CONTRAST,
      macOptionClickForcesSelection: true,
      // For the highlights of a search.
      allowProposedApi: true,
      linkHandler: { activate: (_click, address) => listener.linkClicked(address) },
      ...options,
    }));
    xterm.loadAddon(this.fitter);
    xterm.loadAddon(this.searcher);
    xterm.open(host);
    this.fit();
    this.observer.observe(host);

    xterm.onData((data) => {
      if (!isAnswer(data)) listener.input(data, 'text');
      else if (this.replaysUnderWay === 0) listener.input(data, 'answer');
    });
    xterm.onBinary((data) => listener.input(data, 'binary'));
    xterm.onResize(() => listener.resized());
    xterm.onSelectionChange(() => listener.selected(xterm.getSelection()));
    this.searcher.onDidChangeResults(({ resultIndex, resultCount }) =>
      listener.matched({ index: resultIndex, count: resultCount }),
    );
    xterm.attachCustomKeyEventHandler((event) => {
      const meaning = keyMeaning(event, {
        isMac,
        hasSelection: xterm.hasSelection(),
        isFullScreen: xterm.buffer.active.type === 'alternate',
        isReadOnly: Boolean(xterm.options.disableStdin),
      });
      if (meaning === 'shell' || meaning === 'browser') return meaning === 'shell';
      event.preventDefault();
      if (event.type === 'keydown') listener.key(meaning);
      return false;
    });
  }

  /** Returns once it is on the screen. Only a query in live output is answered: after a replay nobody waits for that. */
  write(output: Uint8Array | string, { isLive = false } = {}): Promise<void> {
    const { xterm } = this;
    const bytes = typeof output === 'string' ? new TextEncoder().encode(output) : output;
    if (!isLive) this.replaysUnderWay++;
    return new Promise((resolve) => {
      let start = 0;
      for (; start + WRITE_BYTES < bytes.length; start += WRITE_BYTES)
        xterm.write(bytes.subarray(start, start + WRITE_BYTES));
      xterm.write(bytes.subarray(start), () => {
        if (!isLive) this.replaysUnderWay--;
        resolve();
      });
    });
  }

  configure(options: ITerminalOptions): void {
    this.xterm.options = options;
    this.fit();
  }

  /** Without a `step`, it stays on the present match if that still fits, and else looks back from the end. */
  find(text: string, options: { step?: 1 | -1; caseSensitive: boolean; isDark: boolean }): void {
    const { step, caseSensitive, isDark } = options;
    const search = { caseSensitive, decorations: matchColours(isDark) };
    // The add-on keeps its highlights for as long as the text is the same, whatever the options.
    if (!step) this.searcher.clearDecorations();
    if (step === 1) this.searcher.findNext(text, search);
    else this.searcher.findPrevious(text, search);
  }

  endSearch(): void {
    this.searcher.clearDecorations();
    this.xterm.clearSelection();
  }

  dispose(): void {
    this.observer.disconnect();
    this.xterm.dispose();
  }

  private fit(): void {
    // A hidden tab has no size, and its shell keeps the last one.
    if (this.host.clientWidth > 0 && this.host.clientHeight > 0) this.fitter.fit();
  }
}
