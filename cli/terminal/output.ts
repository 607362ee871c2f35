import { hasCode } from '@shared/errors';
import { exitCodes } from '../exit-codes';
import { escapeControls, render } from './text';

let isOpen = true;

/** Settles when nothing more can be printed, as after `| head`. That is no error, but a full disk is. */
export const outputClosed = new Promise<void>((resolve) => {
  process.stdout.on('error', (error: Error) => {
    if (isOpen && !hasCode(error, 'EPIPE')) {
      printToStderr(`The output could not be written: ${error.message}`);
      process.once('exit', () => (process.exitCode = exitCodes.error));
    }
    isOpen = false;
    resolve();
  });
});
process.stderr.on('error', () => {});

export function renderFor(stream: NodeJS.WriteStream, text: string): string {
  return render(text, Boolean(stream.isTTY) && stream.hasColors());
}

/** Prints without ending the line. */
export function write(text: string): void {
  if (isOpen) process.stdout.write(renderFor(process.stdout, text));
}

export function print(text = ''): void {
  write(`${text}\n`);
}

export function printJson(value: unknown): void {
  if (isOpen) process.stdout.write(`${escapeControls(JSON.stringify(value))}\n`);
}

export function printToStderr(text: string): void {
  process.stderr.write(renderFor(process.stderr, `${text}\n`));
}

/** Copies bytes unchanged, as fast as the reader takes them. Never for a terminal. */
export async function pipeBytes(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  for await (const chunk of chunks) {
    if (await new Promise((resolve) => process.stdout.write(chunk, resolve))) return;
  }
}
