import type { TObject, TProperties, TSchema } from 'typebox';
import { exactly } from '../domain/schema';

export interface Method<Params extends TSchema = TSchema, Result extends TSchema = TSchema> {
  params: Params;
  result: Result;
}

export function method<Params extends TProperties, Result extends TSchema>(
  params: Params,
  result: Result,
): Method<TObject<Params>, Result> {
  return { params: exactly(params), result };
}
