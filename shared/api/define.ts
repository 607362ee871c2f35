import type { Static, TObject, TProperties, TSchema } from 'typebox';
import { exactly } from '../domain/schema';
import type { Ability } from '../domain/vocabulary';

/** `anyone` needs no policy, so that work can be looked at and stopped while the policy is broken. */
export type Need = Ability | 'anyone';

/** A method that says nothing is closed and recorded, so a new one is safe until it is thought about. */
export interface Access<Params> {
  /** What the caller's role must allow; `configure` by default. */
  needs?: Need | ((params: Params) => Need);
  /** It decides nothing, and is audited only when it is refused. What it sends to a model is recorded as it leaves. */
  onlyLooks?: true;
}

/** For a role that may read. */
export const readerLooks = { needs: 'read', onlyLooks: true } as const;
export const anyoneLooks = { needs: 'anyone', onlyLooks: true } as const;

export interface Method<Params extends TSchema = TSchema, Result extends TSchema = TSchema> extends Access<never> {
  params: Params;
  result: Result;
}

export function method<Params extends TProperties, Result extends TSchema>(
  params: Params,
  result: Result,
  access: Access<Static<TObject<NoInfer<Params>>>> = {},
): Method<TObject<Params>, Result> {
  return { params: exactly(params), result, ...access };
}
