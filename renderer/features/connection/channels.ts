import { type DesktopBridge, PORT_MESSAGE } from '@shared/api/desktop-bridge';
import { RPC_PATH, RPC_SUBPROTOCOL, SESSION_PATH, tokenSubprotocol } from '@shared/api/web-address';
import type { Channel } from '@shared/rpc/channel';

/** Undefined in a browser. */
export const desktop = (window as { forgepilot?: DesktopBridge }).forgepilot;

/** Null if the server cannot be reached or refuses. */
export function openWebSocket(token: string): Promise<Channel | null> {
  const address = new URL(RPC_PATH, location.origin.replace(/^http/, 'ws'));
  const socket = new WebSocket(address, [RPC_SUBPROTOCOL, tokenSubprotocol(token)]);
  const channel: Channel = {
    send(message) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
    listen(onMessage, onClose) {
      socket.addEventListener('message', ({ data }) => onMessage(JSON.parse(data as string)));
      socket.addEventListener('close', onClose);
    },
    close: () => socket.close(),
  };
  return new Promise((resolve) => {
    socket.addEventListener('open', () => resolve(channel));
    socket.addEventListener('close', () => resolve(null));
  });
}

/** Tells a token that is refused from a server that is away. */
export async function isTokenRefused(token: string): Promise<boolean> {
  const response = await fetch(SESSION_PATH, { headers: { authorization: `Bearer ${token}` } }).catch(() => null);
  return response?.status === 401;
}

export function openDesktopPort(bridge: DesktopBridge): Promise<Channel> {
  return new Promise((resolve) => {
    function onPort({ source, data, ports: [port] }: MessageEvent): void {
      if (source !== window || data !== PORT_MESSAGE || !port) return;
      window.removeEventListener('message', onPort);
      resolve({
        send: (message) => port.postMessage(message),
        listen(onMessage, onClose) {
          port.addEventListener('message', (event) => onMessage(event.data));
          port.addEventListener('close', onClose);
          port.start();
        },
        close: () => port.close(),
      });
    }
    window.addEventListener('message', onPort);
    bridge.requestPort();
  });
}
