import Type, { type Static } from 'typebox';
import { Identity } from '../domain/caller';
import { Policy } from '../domain/policy';
import { oneOf } from '../domain/schema';
import { anyoneLooks, method } from './define';

export const PolicyOverview = Type.Object({
  identity: Identity,
  policy: Policy,
  /** In the order in which they tighten the built-in policy. `source` is a file or a variable. */
  layers: Type.Array(
    Type.Object({
      name: oneOf(['dataFolder', 'tenant', 'environment']),
      source: Type.String(),
      present: Type.Boolean(),
    }),
  ),
  spentTodayUsd: Type.Number(),
});
export type PolicyOverview = Static<typeof PolicyOverview>;

export const policyApi = {
  /** Fails, and names the line, if a layer is broken. */
  'policy.get': method({}, PolicyOverview, anyoneLooks),
};
