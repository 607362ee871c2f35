import { EventEmitter, once } from 'node:events';
import headless from '@xterm/headless';
import { spawn } from 'node-pty';
import type { Defer } from './cleanup';

export const keys = {
  enter: '\r',
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  pageUp: '\x1b[5~',
  tab: '\t',
  ctrlC: '\x03',
  ctrlD: '\x04',
};

/** Only so that a failure shows the screen, which the test's own timeout would not. */
const GIVE_UP_MS = 120_000;

/** A program on a real pseudo-terminal, and the screen that a terminal makes of its output. */
export function startOnTerminal(defer: Defer, program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const size = { cols: 100, rows: 32 };
  const terminal = new headless.Terminal({ ...size, allowProposedApi: true });
  const child = spawn(program, args, { ...size, cwd, env, name: 'xterm-256color' });
  const news = new EventEmitter();
  let output = '';
  let exitCode: number | undefined;
  child.onData((data) => {
    output += data;
    terminal.write(data, () => news.emit('drawn'));
  });
  terminal.onData((reply) => exitCode === undefined && child.write(reply));
  const exited = new Promise<number>((resolve) =>
    child.onExit((exit) => terminal.write('', () => resolve((exitCode = exit.exitCode)))),
  );
  defer(async () => {
    if (exitCode === undefined) child.kill('SIGKILL');
    await exited;
  });

  const rows = () => {
    const { active } = terminal.buffer;
    return Array.from({ length: terminal.rows }, (_, row) => active.getLine(active.baseY + row)!);
  };
  const screen = () =>
    rows()
      .map((row) => row.translateToString(true, 0, terminal.cols).trimEnd())
      .join('\n');

  /** The screen, once a whole frame has all of these. */
  async function shows(...wanted: (string | RegExp)[]) {
    const signal = AbortSignal.timeout(GIVE_UP_MS);
    for (;;) {
      const text = screen();
      const hasAll = wanted.every((each) => (typeof each === 'string' ? text.includes(each) : each.test(text)));
      if (hasAll && !terminal.modes.synchronizedOutputMode) return text;
      await once(news, 'drawn', { signal }).catch(() => {
        throw new Error(`The screen never showed ${wanted.join(' and ')}:\n${screen()}`);
      });
    }
  }

  return {
    terminal,
    exited,
    screen,
    shows,
    output: () => output,
    kill: (signal: string) => child.kill(signal),
    type: (...texts: string[]) => child.write(texts.join('')),
    resize(cols: number, height: number) {
      terminal.resize(cols, height);
      child.resize(cols, height);
    },
    /** The palette's number for the start of `text`, in a row of narrow characters; -1 is no colour. */
    colourOf(text: string) {
      const row = rows().find((each) => each.translateToString().includes(text))!;
      return row.getCell(row.translateToString().indexOf(text))!.getFgColor();
    },
  };
}
