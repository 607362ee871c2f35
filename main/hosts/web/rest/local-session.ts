import type { BrokerProtocol } from '@shared/api';
import type { Channel } from '@shared/rpc/channel';
import { connect, type Dispatch, type Peer } from '@shared/rpc/peer';

/** Two ends of a pipe within this process. Closing either closes both. */
function channelPair(): [Channel, Channel] {
  const listeners: { onMessage(message: unknown): void; onClose(): void }[] = [];
  let isOpen = true;
  const end = (own: number): Channel => ({
    send: (message) => queueMicrotask(() => isOpen && listeners[1 - own]?.onMessage(message)),
    listen: (onMessage, onClose) => void (listeners[own] = { onMessage, onClose }),
    close() {
      if (!isOpen) return;
      isOpen = false;
      listeners.forEach((listener) => listener.onClose());
    },
  });
  return [end(0), end(1)];
}

/** Makes a request a client like any other. `attach` gives the other end to the broker, with the request's caller. */
export function openLocalSession(
  attach: (channel: Channel) => void,
  onNews: Dispatch = () => null,
): Peer<BrokerProtocol> {
  const [ours, theirs] = channelPair();
  const peer = connect<BrokerProtocol>(ours, 'The broker', onNews);
  attach(theirs);
  return peer;
}
