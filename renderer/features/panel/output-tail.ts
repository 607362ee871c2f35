import type { BrokerProtocol } from '@shared/api';
import { bytesOf } from '@shared/api/terminal-streams';
import type { Remote } from '@shared/rpc/peer';
import stripAnsi from 'strip-ansi';

/** A few thousand lines: enough to see why a command failed, and quick to lay out again at every poll. */
export const TAIL_BYTES = 128 * 1024;

export interface Tail {
  text: string;
  /** Whether the start of the output is left out. */
  clipped: boolean;
}

/** Reads the end of a growing artifact. It fetches each byte once, and skips those that it would not keep. */
export class OutputTail {
  private offset = 0;
  private text = '';
  private clipped = false;
  private readonly decoder = new TextDecoder();

  constructor(
    private readonly taskId: string,
    private readonly artifact: string,
  ) {}

  async read(broker: Remote<BrokerProtocol>): Promise<Tail> {
    // The end is fixed by the first reply, so that a command which never stops writing cannot keep this from returning.
    for (let end = Infinity; this.offset < end;) {
      const { taskId, artifact, offset } = this;
      const { base64, nextOffset, size } = await broker.call('artifacts.read', { taskId, artifact, offset });
      end = Math.min(end, size);
      // Another read has taken these bytes meanwhile.
      if (offset !== this.offset) continue;
      if (end - offset > TAIL_BYTES) {
        [this.offset, this.text, this.clipped] = [end - TAIL_BYTES, '', true];
        continue;
      }
      this.text += this.decoder.decode(bytesOf(base64), { stream: true });
      this.offset = nextOffset;
    }
    this.clipped ||= this.text.length > TAIL_BYTES;
    this.text = this.text.slice(-TAIL_BYTES);
    // A progress bar redraws its line after a carriage return; only its last state is kept.
    return { text: stripAnsi(this.text).replace(/^.*\r(?=[^\n])/gm, ''), clipped: this.clipped };
  }
}
