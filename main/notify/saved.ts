import type { ChannelKind, MessageLanguage } from '@shared/domain/notify-terms';
import type { TaskMode, UserRole } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { readValue, writeValue } from '../store/saved-values';
import type { Tables } from '../store/store';

export const SETUP_ROW = 'notifySetup';

/** Where a secret is. It is never stored as it is, and only a webhook's is ever sealed. */
export type SavedSecret = { keychainAccount: string } | { variable: string } | { sealed: string };

interface Saved<Kind extends ChannelKind> {
  name: string;
  kind: Kind;
  secret: SavedSecret;
}

export type OutboundChannel =
  | (Saved<'webhook'> & { url: string })
  | (Saved<'telegram'> & { url: string; language: MessageLanguage; chatId: string })
  | (Saved<'wecom'> & { url: string; language: MessageLanguage });

/** All that a request cannot choose. */
export interface InboundTerms {
  projectId: string;
  role: UserRole;
  mode: TaskMode;
  approvePlan: boolean;
  /** The stored token that confines its tasks, and whose revocation ends it. */
  tokenId?: string;
}

export type WeComInbound = Saved<'wecom-inbound'> &
  InboundTerms & { language: MessageLanguage; corpId: string; senders: string[]; aesKey: SavedSecret };
export type InboundChannel = (Saved<'inbound'> & InboundTerms) | WeComInbound;
export type SavedChannel = OutboundChannel | InboundChannel;

export interface NotifySetup {
  channels: SavedChannel[];
  /** Entries as in `address-rules.ts`. */
  allowlist: string[];
}

export function readSetup(tables: Tables): Promise<NotifySetup> {
  return readValue<NotifySetup>(tables, SETUP_ROW, { channels: [], allowlist: [] });
}

export function writeSetup(tables: Tables, setup: NotifySetup): Promise<void> {
  return writeValue(tables, SETUP_ROW, setup);
}

export function channelNamed({ channels }: NotifySetup, name: string): SavedChannel {
  const channel = channels.find((saved) => saved.name === name);
  if (channel) return channel;
  throw new ForgeError('INVALID_INPUT', `There is no channel "${name}".`, {
    detail: '"forgepilot notify" lists them.',
  });
}

export function sends(channel: SavedChannel): channel is OutboundChannel {
  return 'url' in channel;
}

export function keychainAccountsOf(channel: SavedChannel | undefined): string[] {
  const secrets = channel ? [channel.secret, ...('aesKey' in channel ? [channel.aesKey] : [])] : [];
  return secrets.flatMap((secret) => ('keychainAccount' in secret ? secret.keychainAccount : []));
}
