import type { Socket } from 'node:net';
import type { Channel } from '../rpc/channel';

/** Far above the largest message, a task that changes many thousands of files. Bulk data travels as artifacts. */
const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
/** A peer that has stopped reading, such as a suspended command, must not fill this process's memory. */
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** One JSON value a line. A line that is too long, or is not JSON, ends the connection. */
export function socketChannel(socket: Socket): Channel {
  // Every failure ends in 'close', which is handled.
  socket.on('error', () => {});
  return {
    send(message) {
      if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy();
      if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
    },
    listen(onMessage, onClose) {
      let pieces: Buffer[] = [];
      let size = 0;
      socket.on('data', (chunk: Buffer) => {
        for (let start = 0; start < chunk.length;) {
          const newline = chunk.indexOf(NEWLINE, start);
          const piece = chunk.subarray(start, newline === -1 ? undefined : newline);
          pieces.push(piece);
          size += piece.length;
          if (size > MAX_MESSAGE_BYTES) return void socket.destroy();
          if (newline === -1) return;
          let message: unknown;
          try {
            message = JSON.parse(Buffer.concat(pieces).toString());
          } catch {
            return void socket.destroy();
          }
          [pieces, size, start] = [[], 0, newline + 1];
          onMessage(message);
        }
      });
      if (socket.closed) queueMicrotask(onClose);
      else socket.once('close', onClose).resume();
    },
    close: () => socket.destroySoon(),
  };
}
