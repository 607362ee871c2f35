import type { Delivery, NotifyChannel, NotifyStatus } from '@shared/domain/notify';
import type { DeliveryState } from '@shared/domain/notify-terms';
import { dim, green, lines, localTime, oneLine, paragraphs, red, table, yellow } from '../terminal/text';
import { describeSteps, shortId } from './next-steps';

const colours: Record<DeliveryState, (text: string) => string> = {
  pending: yellow,
  delivered: green,
  failed: red,
  dropped: red,
};

function describeSecret({ variable, isMissing, isSealed }: NotifyChannel['secret']): string {
  if (variable === null) return isSealed ? 'data folder' : 'keychain';
  return isMissing ? yellow(`$${variable} (not set)`) : `$${variable}`;
}

function describeTarget({ url, chatId, role, projectName }: NotifyChannel): string {
  if (role) return `${url} → ${oneLine(projectName ?? 'a removed project')}, as ${role}`;
  return chatId ? `${url}, chat ${chatId}` : url;
}

export function describeChannels(channels: NotifyChannel[]): string {
  const rows = channels.map((channel) => [
    channel.name,
    channel.kind,
    describeTarget(channel),
    [channel.secret, channel.aesKey ?? []].flat().map(describeSecret).join(', '),
    channel.pending > 0 ? yellow(String(channel.pending)) : dim('0'),
  ]);
  return table([['Name', 'Kind', 'Address', 'Secret', 'Waiting'].map((title) => dim(title)), ...rows]);
}

export function describeNotify({ channels, allowlist, offline }: NotifyStatus): string {
  return paragraphs(
    channels.length > 0 ? describeChannels(channels) : 'No channel is set up.',
    lines(
      allowlist.length > 0 && `Allowlist: ${allowlist.join(', ')}`,
      offline && yellow('Offline mode is on, so nothing is sent beyond this machine.'),
    ),
    channels.length === 0 && describeSteps([['notify add --help', 'set up a webhook, Telegram or WeCom']]),
  );
}

export function describeDeliveries(deliveries: Delivery[]): string {
  const rows = deliveries.map(({ createdAt, channel, event, taskId, status, state, attempts, error, ...more }) => [
    dim(localTime(createdAt)),
    channel,
    [taskId && shortId({ id: taskId }), status ?? event].filter(Boolean).join(' '),
    colours[state](state) + (attempts > 1 ? dim(` (${attempts} attempts)`) : ''),
    oneLine(error?.message ?? '') + (more.nextAttemptAt ? dim(` Next at ${localTime(more.nextAttemptAt)}.`) : ''),
  ]);
  return table(rows) || 'Nothing has been sent or received.';
}
