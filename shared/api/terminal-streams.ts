import { MAX_INPUT_LENGTH } from '../domain/terminal-limits';
import type { Params, Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

type Broker = Remote<BrokerProtocol>;
type InputKind = NonNullable<Params<BrokerProtocol, 'terminals.write'>['kind']>;

/** Ten times as fast as `Uint8Array.from` with a function, which shows in a flood of output. */
export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export interface ReadProgress {
  offset: number;
  size: number;
  /** Whether some of the output is no longer on disk. */
  hasGap: boolean;
}

/** All that is kept of a terminal's output, up to where it ends now. */
export async function* readTerminal(
  broker: Broker,
  terminalId: string,
  onProgress: (progress: ReadProgress) => void,
): AsyncGenerator<Uint8Array> {
  for (let [offset, size, hasGap] = [0, Infinity, false]; offset < size;) {
    const chunk = await broker.call('terminals.read', { terminalId, offset });
    const bytes = bytesOf(chunk.base64);
    [offset, size, hasGap] = [chunk.offset + bytes.length, Math.min(size, chunk.size), hasGap || chunk.skipped];
    onProgress({ offset, size, hasGap });
    if (bytes.length === 0) return;
    yield bytes;
  }
}

/** Sends input in the order in which it was typed. What is typed while a call is under way goes with the next. */
export class TerminalInput {
  private readonly waiting: { keystrokes: string; kind: InputKind }[] = [];
  private isSending = false;

  constructor(
    private readonly broker: Broker,
    private readonly terminalId: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  send(keystrokes: string, kind: InputKind = 'text'): void {
    const last = this.waiting.at(-1);
    if (last?.kind === kind) last.keystrokes += keystrokes;
    else this.waiting.push({ keystrokes, kind });
    if (!this.isSending) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isSending = true;
    try {
      for (let next; (next = this.waiting.shift());) {
        for (let rest = next.keystrokes; rest;) {
          const splitsPair = (rest.codePointAt(MAX_INPUT_LENGTH - 1) ?? 0) > 0xffff;
          const keystrokes = rest.slice(0, MAX_INPUT_LENGTH - Number(splitsPair));
          rest = rest.slice(keystrokes.length);
          await this.broker.call('terminals.write', { terminalId: this.terminalId, keystrokes, kind: next.kind });
        }
      }
    } catch (error) {
      // The rest of a command must not reach the shell without its start.
      this.waiting.length = 0;
      this.onFailure(error);
    } finally {
      this.isSending = false;
    }
  }
}
