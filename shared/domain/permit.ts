import Type, { type Static } from 'typebox';
import { exactly, oneOf } from './schema';

/** The user's consent to one exact action: ticked on a plan, given in an approval, or saved as a project rule. */
export const Permit = exactly({
  action: oneOf(['read', 'write', 'delete', 'command', 'check', 'lift', 'scripts', 'mcp', 'fetch', 'search']),
  /** A path, a command line, a kind of check, a restriction of the sandbox, the digest of changed package scripts, an MCP tool as `server/tool@digest`, or the origin of a site or a search service. */
  subject: Type.String({ minLength: 1, maxLength: 50_000 }),
  /** For a lifted restriction, what runs without it: a command line, or a kind of check. For an MCP tool that always asks, the one call. */
  for: Type.Optional(Type.String({ maxLength: 50_000 })),
  /** For a command outside the project's top folder. */
  cwd: Type.Optional(Type.String({ maxLength: 4096 })),
});
export type Permit = Static<typeof Permit>;

export function isSamePermit(one: Permit, other: Permit): boolean {
  return (
    one.action === other.action &&
    one.subject === other.subject &&
    one.for === other.for &&
    (one.cwd ?? '.') === (other.cwd ?? '.')
  );
}

export function withPermits(held: Permit[], added: Permit[]): Permit[] {
  return [...held, ...added.filter((permit) => !held.some((other) => isSamePermit(permit, other)))];
}
