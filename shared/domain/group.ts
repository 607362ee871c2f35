import Type, { type Static } from 'typebox';
import { groupKinds, MAX_PARTS, orderReasons } from './group-rules';
import { Grant } from './plan';
import { exactly, nullable, oneOf, Time } from './schema';

export const GroupMembership = Type.Object({
  id: Type.String(),
  kind: oneOf(groupKinds),
  /** Of the part or the attempt, from 1. Null for the task that held the plan. */
  number: nullable(Type.Integer()),
});
export type GroupMembership = Static<typeof GroupMembership>;

/** The user's own split: the steps of each part, and the earlier parts that it is to wait for. All count from 1. */
export const Layout = Type.Array(
  exactly({
    steps: Type.Array(Type.Integer({ minimum: 1 }), { minItems: 1, maxItems: 50 }),
    after: Type.Optional(Type.Array(Type.Integer({ minimum: 1 }), { maxItems: MAX_PARTS })),
  }),
  { minItems: 1, maxItems: MAX_PARTS },
);
export type Layout = Static<typeof Layout>;

export const Part = Type.Object({
  number: Type.Integer(),
  title: Type.String(),
  /** The steps of the whole plan that it carries out. */
  steps: Type.Array(Type.Integer()),
  /** The parts that must be done first. `subject` is the file or the command that makes it so. */
  after: Type.Array(Type.Object({ part: Type.Integer(), reason: oneOf(orderReasons), subject: Type.String() })),
  /** Its share of what the plan allows. */
  grant: Grant,
});
export type Part = Static<typeof Part>;

export const BoardMessage = Type.Object({
  number: Type.Integer(),
  /** The part that posted it; null for a person. */
  part: nullable(Type.Integer()),
  sender: Type.String(),
  text: Type.String(),
  createdAt: Time,
});
export type BoardMessage = Static<typeof BoardMessage>;
