import Type, { type Static } from 'typebox';
import { type ModelDuty, modelDuties, routingStrategies } from './model-terms';
import { nullable, oneOf } from './schema';

export const Routing = Type.Object({
  strategy: oneOf(routingStrategies),
  /** Whether another saved model takes over from one that has failed for good. */
  fallback: Type.Boolean(),
  /** Whether a remote model may take the place of a local one. */
  allowRemote: Type.Boolean(),
  /** The router and the fallback choose only among the profiles with this tag. */
  tag: nullable(Type.String()),
  /** Profiles' names. */
  assignments: Type.Unsafe<Partial<Record<ModelDuty, string>>>(Type.Record(Type.String(), Type.String())),
  /** Whether the body of each request is kept. */
  debug: Type.Boolean(),
});
export type Routing = Static<typeof Routing>;

/** Of a profile's latest requests. */
export const TrackRecord = Type.Object({
  requests: Type.Integer(),
  failures: Type.Integer(),
  /** Medians of those that succeeded. */
  durationMs: nullable(Type.Integer()),
  firstTokenMs: nullable(Type.Integer()),
});
export type TrackRecord = Static<typeof TrackRecord>;

/** What the router knows of a profile. */
export const Candidate = Type.Object({
  name: Type.String(),
  local: Type.Boolean(),
  /** Dollars for a million tokens of a typical request; null for a remote model without prices. */
  price: nullable(Type.Number()),
  /** From 0 to 1. */
  capability: Type.Number(),
  success: Type.Number(),
  record: TrackRecord,
});
export type Candidate = Static<typeof Candidate>;

export const Route = Type.Object({
  duty: oneOf(modelDuties),
  /** Why the first of `order` is first. `parent` is the model of the role that asks. */
  reason: oneOf(['environment', 'assigned', 'default', 'router', 'summariser', 'cheapest', 'parent', 'none']),
  /** Profiles' names: the model to use, and then its fallbacks. */
  order: Type.Array(Type.String()),
  skipped: Type.Array(Type.Object({ name: Type.String(), why: oneOf(['remote', 'offline', 'refused', 'tag']) })),
});
export type Route = Static<typeof Route>;
