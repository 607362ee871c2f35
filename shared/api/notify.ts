import Type, { type Static } from 'typebox';
import { Delivery, NotifyChannel, NotifyStatus } from '../domain/notify';
import { CHANNEL_NAME_PATTERN, channelKinds, messageLanguages } from '../domain/notify-terms';
import { exactly, nullable, oneOf } from '../domain/schema';
import { taskModes, userRoles } from '../domain/vocabulary';
import { method } from './define';

const { Optional } = Type;
const name = Type.String({ pattern: CHANNEL_NAME_PATTERN });
const short = Type.String({ minLength: 1, maxLength: 200 });
const url = Type.String({ minLength: 1, maxLength: 1000 });
/** The secret itself, or else the name of a variable, which only the server's owner may give. */
const secret = { secret: Optional(Type.String({ minLength: 1, maxLength: 1000 })), secretVariable: Optional(short) };

/** What is left out stays as the channel of that name has it. */
export const ChannelDraft = exactly({
  name,
  kind: oneOf(channelKinds),
  ...secret,
  url: Optional(url),
  chatId: Optional(short),
  language: Optional(oneOf(messageLanguages)),
  projectId: Optional(short),
  role: Optional(oneOf(userRoles)),
  mode: Optional(oneOf(taskModes)),
  approvePlan: Optional(Type.Boolean()),
  /** For the owner to give. A channel that is saved with a stored token runs under that one. */
  tokenId: Optional(short),
  corpId: Optional(short),
  /** WeCom's user ids. With none, all who can see the application may start tasks. */
  senders: Optional(Type.Array(Type.String({ minLength: 1, maxLength: 64 }), { maxItems: 20 })),
  aesKey: Optional(short),
  aesKeyVariable: Optional(short),
});
export type ChannelDraft = Static<typeof ChannelDraft>;

const MainWebhook = Type.Object({ url: nullable(Type.String()), webhook: nullable(NotifyChannel) });

export const notifyApi = {
  // An address may itself be a credential, so even looking needs `configure`.
  'notify.status': method({}, NotifyStatus, { onlyLooks: true }),
  'notify.save': method(ChannelDraft.properties, NotifyChannel),
  /** With its secrets and its deliveries. */
  'notify.remove': method({ name }, Type.Null()),
  /** Sends once, ahead of the backlog, and rejects if that fails. */
  'notify.test': method({ name }, Delivery),
  /** The newest first. */
  'notify.deliveries': method(
    { name: Optional(name), limit: Optional(Type.Integer({ minimum: 1, maximum: 50 })) },
    Type.Object({ deliveries: Type.Array(Delivery) }),
    { onlyLooks: true },
  ),
  'notify.setAllowlist': method({ hosts: Type.Array(Type.String({ maxLength: 260 }), { maxItems: 50 }) }, Type.Null()),
  'notify.webhook': method({}, MainWebhook, { onlyLooks: true }),
  /** A `url` of null removes it. */
  'notify.setWebhook': method({ url: nullable(url), ...secret }, MainWebhook),
};
