import type { WebSocket } from '@fastify/websocket';
import type { Channel } from '@shared/rpc/channel';

/** A tab that has stopped reading is dropped; it reconnects and catches up from its last event. */
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;
/** Keeps a proxy from closing a quiet connection, and finds one whose tab has vanished, which holds a place. */
const PING_MS = 25_000;
/** Even an empty message takes time. A tab sends one for each event that it gets. */
const LEAST_MESSAGE_BYTES = 128;

/**
 * One JSON value a frame. A frame that is not JSON ends the connection. `charge` is told of each frame's size, and
 * gives the milliseconds for which no more is read.
 */
export function webSocketChannel(socket: WebSocket, charge: (bytes: number) => number = () => 0): Channel {
  let resuming: NodeJS.Timeout | undefined;
  function pace({ length }: Buffer): void {
    const waitMs = charge(Math.max(length, LEAST_MESSAGE_BYTES));
    if (waitMs === 0) return;
    socket.pause();
    clearTimeout(resuming);
    resuming = setTimeout(() => socket.resume(), waitMs).unref();
  }
  socket.on('message', pace).on('ping', pace).on('pong', pace);
  const pinging = setInterval(() => socket.ping(), PING_MS);
  socket.once('close', () => clearInterval(pinging));
  return {
    send(message) {
      if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
      if (socket.readyState === socket.OPEN) socket.send(JSON.stringify(message));
    },
    listen(onMessage, onClose) {
      socket.once('close', onClose).on('message', (data: Buffer) => {
        let message: unknown;
        try {
          message = JSON.parse(data.toString());
        } catch {
          return socket.terminate();
        }
        onMessage(message);
      });
    },
    close: () => socket.close(),
  };
}
