// Apart from the schemas, so that thin clients can use them without typebox.

export const outboundKinds = ['webhook', 'telegram', 'wecom'] as const;
export type OutboundKind = (typeof outboundKinds)[number];
export const channelKinds = [...outboundKinds, 'inbound', 'wecom-inbound'] as const;
export type ChannelKind = (typeof channelKinds)[number];

export function isOutbound(kind: ChannelKind): kind is OutboundKind {
  return (outboundKinds as readonly ChannelKind[]).includes(kind);
}

/** `dropped` was pushed out of a full backlog, or waited too long. */
export const deliveryStates = ['pending', 'delivered', 'failed', 'dropped'] as const;
export type DeliveryState = (typeof deliveryStates)[number];

export const messageLanguages = ['en', 'zh-CN'] as const;
export type MessageLanguage = (typeof messageLanguages)[number];

/** Any other address for these two must be on the allowlist. */
export const serviceUrls = { telegram: 'https://api.telegram.org', wecom: 'https://qyapi.weixin.qq.com' } as const;

export const CHANNEL_NAME_PATTERN = '^[a-z0-9][a-z0-9_-]{0,39}$';
/** Each costs a row at every change of a task's status. */
export const MAX_CHANNELS = 20;
/** The channel that `/api/webhook` reads and sets. */
export const MAIN_WEBHOOK = 'webhook';
export const INBOUND_PATH = '/api/inbound';
export const SIGNATURE_HEADER = 'x-forgepilot-signature';
export const TIMESTAMP_HEADER = 'x-forgepilot-timestamp';
