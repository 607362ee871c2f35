import type { BrokerProtocol, ClientProtocol } from '@shared/api';
import { ForgeError } from '@shared/errors';
import type { Channel } from '@shared/rpc/channel';
import { connect, dispatchTo, type Peer, type Remote } from '@shared/rpc/peer';
import { defineStore } from 'pinia';
import { markRaw, onScopeDispose, ref } from 'vue';
import { t } from '../../locales';
import { desktop, isTokenRefused, openDesktopPort, openWebSocket } from './channels';

/** In the tab's own storage, so that a later server on the same port cannot read it from another tab. */
const TOKEN_KEY = 'forgepilot.v1.token';
const FIRST_RETRY_MS = 250;
/** The server is on this machine or behind a tunnel, so asking often costs nothing. */
const LONGEST_RETRY_MS = 3000;

export const useConnection = defineStore('connection', () => {
  const state = ref<'connecting' | 'connected' | 'reconnecting' | 'signedOut'>('connecting');
  /** Counts the connections made. Whatever was fetched over an earlier one may be out of date. */
  const generation = ref(0);
  /** A folder that the host asked to have opened. */
  const requestedFolder = ref<string | null>(null);
  const listeners = new Set<Partial<ClientProtocol>>();
  let peer: Peer<BrokerProtocol> | undefined;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;
  let attempt = 0;

  /** A region that fails on some news must not keep it from the others. */
  function tell(hear: (listener: Partial<ClientProtocol>) => void): void {
    for (const listener of listeners) {
      try {
        hear(listener);
      } catch (error) {
        reportError(error);
      }
    }
  }

  const dispatch = dispatchTo<ClientProtocol>({
    event: (event) => tell((listener) => listener.event?.(event)),
    delta: (delta) => tell((listener) => listener.delta?.(delta)),
    task: (task) => tell((listener) => listener.task?.(task)),
    landingChanged: (news) => tell((listener) => listener.landingChanged?.(news)),
    groupChanged: (news) => tell((listener) => listener.groupChanged?.(news)),
  });

  const broker = markRaw<Remote<BrokerProtocol>>({
    call(method, params) {
      if (!peer)
        return Promise.reject(new ForgeError('PROCESS_EXITED', t('connection.offline'), { recoverable: true }));
      // A MessagePort cannot clone Vue's proxies, and would keep `undefined` fields that JSON drops.
      return peer.call(method, JSON.parse(JSON.stringify(params)));
    },
  });

  async function openChannel(): Promise<Channel | 'refused' | null> {
    if (desktop) return openDesktopPort(desktop);
    const token = sessionStorage.getItem(TOKEN_KEY);
    if (!token) return 'refused';
    return (await openWebSocket(token)) ?? ((await isTokenRefused(token)) ? 'refused' : null);
  }

  async function stayConnected(retryMs: number): Promise<void> {
    const own = ++attempt;
    const channel = await openChannel();
    if (own !== attempt) return channel === 'refused' ? undefined : channel?.close();
    if (channel === 'refused') return void (state.value = 'signedOut');
    if (channel) {
      const opened = (peer = connect<BrokerProtocol>(channel, 'ForgePilot', dispatch));
      await opened.call('events.subscribe', {}).then(() => {
        state.value = 'connected';
        generation.value++;
        retryMs = FIRST_RETRY_MS;
      }, opened.close);
      await opened.closed;
      if (own !== attempt) return;
    }
    peer = undefined;
    state.value = 'reconnecting';
    retryTimer = setTimeout(() => void stayConnected(Math.min(retryMs * 2, LONGEST_RETRY_MS)), retryMs);
  }

  function stop(): void {
    attempt++;
    clearTimeout(retryTimer);
    peer?.close();
    peer = undefined;
  }

  function start(): void {
    stop();
    void stayConnected(FIRST_RETRY_MS);
  }

  function signIn(token: string, folder: string | null): void {
    sessionStorage.setItem(TOKEN_KEY, token);
    requestedFolder.value = folder;
    if (attempt === 0) return;
    state.value = 'connecting';
    start();
  }

  /** Null signs out. The page is loaded anew, so that nothing of the former user's stays in it. */
  function changeUser(token: string | null): void {
    if (token === null) sessionStorage.removeItem(TOKEN_KEY);
    else sessionStorage.setItem(TOKEN_KEY, token);
    location.reload();
  }

  /** Hears the broker's notifications for as long as the calling component or store lives. */
  function listen(listener: Partial<ClientProtocol>): void {
    listeners.add(listener);
    onScopeDispose(() => listeners.delete(listener));
  }

  desktop?.onOpenFolder((path) => (requestedFolder.value = path));

  return { state, generation, requestedFolder, broker, start, stop, signIn, changeUser, listen };
});
