import Type, { type Static } from 'typebox';
import { channelKinds, deliveryStates, messageLanguages } from './notify-terms';
import { ErrorSchema, nullable, oneOf, Strings, Time } from './schema';
import { taskStatuses } from './task-status';
import { taskModes, userRoles } from './vocabulary';

const { Optional } = Type;

/** Where a secret is: in a variable, sealed in the data folder, or else in the keychain. */
const SecretPlace = Type.Object({
  variable: nullable(Type.String()),
  /** The broker has not been given the variable. */
  isMissing: Type.Boolean(),
  isSealed: Type.Boolean(),
});

/** The optional fields are those of its kind. */
export const NotifyChannel = Type.Object({
  name: Type.String(),
  kind: oneOf(channelKinds),
  secret: SecretPlace,
  /** Deliveries that wait. */
  pending: Type.Integer(),
  /** Without its query. For an inbound channel, its path on the server. */
  url: Type.String(),
  chatId: Optional(Type.String()),
  language: Optional(oneOf(messageLanguages)),
  projectId: Optional(Type.String()),
  /** Null once the project has been removed. */
  projectName: Optional(nullable(Type.String())),
  role: Optional(oneOf(userRoles)),
  mode: Optional(oneOf(taskModes)),
  approvePlan: Optional(Type.Boolean()),
  tokenId: Optional(Type.String()),
  corpId: Optional(Type.String()),
  senders: Optional(Strings),
  aesKey: Optional(SecretPlace),
});
export type NotifyChannel = Static<typeof NotifyChannel>;

export const NotifyStatus = Type.Object({
  channels: Type.Array(NotifyChannel),
  allowlist: Strings,
  offline: Type.Boolean(),
  /** Whether the caller may name variables and change the allowlist. */
  isOwner: Type.Boolean(),
});
export type NotifyStatus = Static<typeof NotifyStatus>;

export const Delivery = Type.Object({
  id: Type.String(),
  channel: Type.String(),
  event: oneOf(['task.status', 'test', 'inbound']),
  taskId: nullable(Type.String()),
  status: nullable(oneOf(taskStatuses)),
  state: oneOf(deliveryStates),
  attempts: Type.Integer(),
  nextAttemptAt: nullable(Time),
  error: nullable(ErrorSchema),
  createdAt: Time,
});
export type Delivery = Static<typeof Delivery>;
