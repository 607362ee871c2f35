import { spawnSync } from 'node:child_process';
import { TerminalInput } from '@shared/api/terminal-streams';
import type { TerminalEnding } from '@shared/api/terminals';
import type { Broker } from '@shared/node/broker-client';

/** After a Ctrl-C in a flood of output, at most this much is still to come. */
const FOLLOW_BYTES = 4_000_000;
const SKIP_NOTICE = '\x18\x1b[0m\r\n[Some output is left out. "forgepilot terminals save" writes all of it.]\r\n';
/** Back to the first screen, with a cursor, and without mouse reports or bracketed paste. */
const RESET_MODES = '\x1b[0m\x1b[?1047l\x1b[?25h\x1b[?1;1000;1002;1003;1004;1006;2004l';

export function screenSize(): { columns: number; rows: number } {
  return { columns: Math.max(2, process.stdout.columns || 80), rows: process.stdout.rows || 24 };
}

async function copyOutput(broker: Broker, terminalId: string): Promise<TerminalEnding> {
  for (let offset = 0; ;) {
    const chunk = await broker.call('terminals.read', { terminalId, offset, followBytes: FOLLOW_BYTES });
    const bytes = Buffer.from(chunk.base64, 'base64');
    if (chunk.skipped) process.stdout.write(SKIP_NOTICE + chunk.modes);
    await new Promise((resolve) => process.stdout.write(bytes, resolve));
    offset = chunk.offset + bytes.length;
    if (chunk.ending && offset >= chunk.size) return chunk.ending;
  }
}

/** Joins this terminal to a shell of the broker until that ends. As with ssh, its escape sequences pass unchanged. */
export async function relayShell(broker: Broker, terminalId: string): Promise<TerminalEnding> {
  const { stdin, stdout } = process;
  // Whatever makes one of these fail makes the reading fail too, which tells.
  const ignore = (): void => {};
  const input = new TerminalInput(broker, terminalId, ignore);
  const onKeys = (bytes: Buffer): void => input.send(bytes.toString('latin1'), 'binary');
  const onResize = (): void => broker.notify('terminals.resize', { terminalId, ...screenSize() });
  const hangUp = (): void => broker.notify('terminals.kill', { terminalId });
  stdin.setRawMode(true).on('data', onKeys).on('error', hangUp);
  // Node's raw mode still turns a line feed into a new line, which garbles an editor's screen.
  if (process.platform !== 'win32') spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
  stdout.on('resize', onResize);
  process.on('SIGHUP', hangUp).on('SIGTERM', hangUp);
  let ending: TerminalEnding | undefined;
  try {
    return (ending = await copyOutput(broker, terminalId));
  } finally {
    process.off('SIGHUP', hangUp).off('SIGTERM', hangUp);
    stdout.off('resize', onResize);
    if (ending?.cause !== 'exited') stdout.write(RESET_MODES);
    stdin.off('data', onKeys).setRawMode(false).pause();
  }
}
