import { parseCommandLine } from '@shared/domain/command-line';
import { isDomainRule } from '@shared/domain/access';
import { Prices } from '@shared/domain/model';
import type { Policy, RolePolicy } from '@shared/domain/policy';
import { exactly, nullable, oneOf } from '@shared/domain/schema';
import { abilities, userRoles } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import Type, { type Static } from 'typebox';
import { parseJsonc } from '../jsonc';
import type { listProblems } from '../validation';

const { Optional } = Type;
const dollars = Optional(nullable(Type.Number({ minimum: 0 })));
const list = Optional(Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { maxItems: 1000 }));
const role = Optional(exactly({ allow: Optional(Type.Array(oneOf(abilities))), maxCostUsd: dollars }));

const Fragment = exactly({
  roles: Optional(exactly({ viewer: role, developer: role, operator: role, admin: role })),
  denyShell: list,
  denyPaths: list,
  denyDomains: list,
  tenantDailyBudgetUsd: dollars,
  prices: Optional(Type.Record(Type.String(), Prices)),
});
export type Fragment = Static<typeof Fragment>;

export function brokenPolicy(source: string, cause: string, line?: number): ForgeError {
  return new ForgeError(
    'INVALID_INPUT',
    `The policy in ${source} is broken${line ? ` at line ${line}` : ''}: ${cause}.`,
    {
      detail: 'No task works until it is corrected.',
      recoverable: true,
      context: { source, ...(line && { line }) },
    },
  );
}

function isCommand(line: string): boolean {
  try {
    return Boolean(parseCommandLine(line));
  } catch {
    return false;
  }
}

/** An entry that would deny nothing is as bad as a misspelt field. */
function uselessEntries({
  denyShell = [],
  denyPaths = [],
  denyDomains = [],
}: Fragment): ReturnType<typeof listProblems> {
  const faulty = (
    field: string,
    entries: string[],
    isFaulty: (entry: string) => boolean,
    cause: string,
  ): ReturnType<typeof listProblems> =>
    entries.flatMap((entry, index) => (isFaulty(entry) ? { at: [field, index], text: `"${entry}" ${cause}` } : []));
  return [
    ...faulty(
      'denyShell',
      denyShell,
      (line) => !isCommand(line) || /[*?]/.test(line),
      'is not a program and plain arguments',
    ),
    ...faulty(
      'denyPaths',
      denyPaths,
      (pattern) => /^(\s*([!#]|$)|\.\.?\/|~)|\\|\{[^{}]*,/.test(pattern),
      'is not a pattern such as "data/" or "*.csv"',
    ),
    ...faulty('denyDomains', denyDomains, (entry) => !isDomainRule(entry), 'is not a domain such as "example.com"'),
  ];
}

export function parseFragment(source: string, text: string): Fragment {
  return parseJsonc(text, Fragment, (cause, line) => brokenPolicy(source, cause, line), uselessEntries);
}

function lower(cap: number | null, other: number | null | undefined): number | null {
  return cap === null ? (other ?? null) : Math.min(cap, other ?? cap);
}

export function higherPrices(one: Prices, other: Prices | null | undefined): Prices {
  if (!other) return one;
  const higher = (kind: keyof Prices): number => Math.max(one[kind] ?? one.input, other[kind] ?? other.input);
  return {
    input: higher('input'),
    output: higher('output'),
    cacheRead: higher('cacheRead'),
    cacheWrite: higher('cacheWrite'),
  };
}

/** Whatever a fragment says, the result allows no more than the policy did. */
export function tighten(
  policy: Policy,
  { roles = {}, denyShell = [], denyPaths = [], denyDomains = [], tenantDailyBudgetUsd, prices = {} }: Fragment,
): Policy {
  const tightened = userRoles.map((name): [string, RolePolicy] => {
    const [{ allow, maxCostUsd }, layer] = [policy.roles[name], roles[name]];
    return [
      name,
      {
        allow: allow.filter((ability) => layer?.allow?.includes(ability) ?? true),
        maxCostUsd: lower(maxCostUsd, layer?.maxCostUsd),
      },
    ];
  });
  const domains = [...new Set([...(policy.denyDomains ?? []), ...denyDomains.map((entry) => entry.toLowerCase())])];
  const priced = new Map(Object.entries(policy.prices ?? {}));
  for (const [name, least] of Object.entries(prices))
    priced.set(name.toLowerCase(), higherPrices(least, priced.get(name.toLowerCase())));
  return {
    roles: Object.fromEntries(tightened) as Policy['roles'],
    denyShell: [...new Set([...policy.denyShell, ...denyShell])],
    denyPaths: [...new Set([...policy.denyPaths, ...denyPaths])],
    ...(domains.length > 0 && { denyDomains: domains }),
    tenantDailyBudgetUsd: lower(policy.tenantDailyBudgetUsd, tenantDailyBudgetUsd),
    ...(priced.size > 0 && { prices: Object.fromEntries(priced) }),
  };
}
