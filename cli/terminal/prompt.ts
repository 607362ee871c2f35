import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { print, renderFor, write } from './output';
import { bold, cyan, dim } from './text';

/** Long enough for the terminal to hand over what it had buffered. */
const DRAIN_MS = 40;

/** Keys pressed before a question appeared are no answer to it. */
async function discardTypeAhead(): Promise<void> {
  process.stdin.setRawMode(true).resume();
  await sleep(DRAIN_MS);
  process.stdin.setRawMode(false).pause();
}

interface AskOptions {
  /** Withdraws the question. */
  signal?: AbortSignal;
  hidden?: boolean;
}

/** One line of text; null after Ctrl-C or Ctrl-D, or if the question is withdrawn. */
export async function askLine(question: string, { signal, hidden = false }: AskOptions = {}): Promise<string | null> {
  await discardTypeAhead();
  if (signal?.aborted) return null;
  const prompt = `${cyan('?')} ${question} `;
  const reader = createInterface({
    input: process.stdin,
    output: hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stdout,
    terminal: true,
    historySize: 0,
    signal,
  });
  if (hidden) write(prompt);
  const answer = await new Promise<string | null>((resolve) => {
    reader.once('close', () => resolve(null)).question(renderFor(process.stdout, prompt), resolve);
  });
  reader.close();
  if (answer === null || hidden) print();
  return answer?.trim() ?? null;
}

/** One of the words, or its start. There is no default, so that a stray Enter decides nothing. */
export async function askChoice<Word extends string>(
  question: string,
  words: readonly Word[],
  signal?: AbortSignal,
): Promise<Word | null> {
  const menu = words.map((word) => `${dim('[')}${bold(word.charAt(0))}${dim(']')}${word.slice(1)}`).join(' ');
  for (;;) {
    const answer = await askLine(`${bold(question)} ${menu} ${dim('›')}`, { signal });
    if (answer === null) return null;
    const word = answer && words.find((candidate) => candidate.startsWith(answer.toLowerCase()));
    if (word) return word;
  }
}

export async function agrees(question: string): Promise<boolean> {
  return (await askChoice(question, ['yes', 'no'])) === 'yes';
}
