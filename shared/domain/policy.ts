import Type, { type Static } from 'typebox';
import { Prices } from './model';
import { nullable, oneOf, Strings } from './schema';
import { abilities, type Ability, type UserRole } from './vocabulary';

/** `maxCostUsd` is for one task; null is no cap. */
export const RolePolicy = Type.Object({ allow: Type.Array(oneOf(abilities)), maxCostUsd: nullable(Type.Number()) });
export type RolePolicy = Static<typeof RolePolicy>;

/** All layers taken together. */
export const Policy = Type.Object({
  roles: Type.Object({ viewer: RolePolicy, developer: RolePolicy, operator: RolePolicy, admin: RolePolicy }),
  /** Starts of command lines, such as "git push" or "docker". */
  denyShell: Strings,
  /** Patterns, as in `path-rules.ts`. */
  denyPaths: Strings,
  /** Entries as in `address-rules.ts`, without ranges. Absent where there are none. */
  denyDomains: Type.Optional(Strings),
  tenantDailyBudgetUsd: nullable(Type.Number()),
  /** The least that a model costs, by its name in lower case. Absent where there are none. */
  prices: Type.Optional(Type.Record(Type.String(), Prices)),
  /** The setting `sensitivePatterns`. It travels with the policy, so that whatever heeds the one heeds the other. */
  sensitivePaths: Type.Optional(Strings),
});
export type Policy = Static<typeof Policy>;

const builtInRoles: Record<UserRole, RolePolicy> = {
  viewer: { allow: ['read'], maxCostUsd: 0.1 },
  developer: { allow: ['read', 'edit', 'check'], maxCostUsd: 1 },
  operator: { allow: [...abilities], maxCostUsd: 5 },
  admin: { allow: [...abilities], maxCostUsd: null },
};

export const builtInPolicy: Policy = { roles: builtInRoles, denyShell: [], denyPaths: [], tenantDailyBudgetUsd: null };

const abilityWords: Record<Ability, string> = {
  read: 'read files',
  edit: 'edit files',
  check: 'run checks',
  command: 'run commands other than the checks',
  configure: 'change trust, access, models or settings',
};

export function describeInability(role: UserRole, ability: Ability): string {
  return `The role ${role} may not ${abilityWords[ability]}.`;
}
