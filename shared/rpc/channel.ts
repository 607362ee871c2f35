/**
 * A two-way pipe for JSON values. Each transport (process IPC, MessagePort, WebSocket, local socket) is one small
 * adapter to this. `send` on a closed channel does nothing.
 */
export interface Channel {
  send(message: unknown): void;
  /** Called once. `onClose` fires when either side closes or dies. */
  listen(onMessage: (message: unknown) => void, onClose: () => void): void;
  close(): void;
}
