import Type, {
  type TArray,
  type TNull,
  type TOptional,
  type TString,
  type TObject,
  type TProperties,
  type TSchema,
  type TUnion,
  type TUnsafe,
} from 'typebox';
import { type ErrorData, errorCodes } from '../errors';

/** A plain `enum`, because Ollama and llama.cpp lose the `anyOf` of constants that a union would give. */
export function oneOf<const Value extends string>(values: readonly Value[], description?: string): TUnsafe<Value> {
  return Type.Unsafe<Value>({ type: 'string', enum: [...values], ...(description && { description }) });
}

export function nullable<Schema extends TSchema>(schema: Schema): TUnion<[Schema, TNull]> {
  return Type.Union([schema, Type.Null()]);
}

/** An object that refuses unknown fields, so that a misspelt one is an error and not a silent default. */
export function exactly<Properties extends TProperties>(properties: Properties): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false });
}

export function optionalList(description: string): TOptional<TArray<TString>> {
  return Type.Optional(Type.Array(Type.String(), { description }));
}

export const Strings = Type.Array(Type.String());
/** ISO 8601, in UTC. */
export const Time = Type.String();

export const ErrorSchema = Type.Unsafe<ErrorData>(
  Type.Object({
    code: oneOf(errorCodes),
    message: Type.String(),
    detail: Type.String(),
    recoverable: Type.Boolean(),
    context: Type.Object({}),
  }),
);

/** One page of a list. `next` is the cursor of the following one. */
export function pageOf<Item extends TSchema>(
  item: Item,
): TObject<{ items: TArray<Item>; next: TUnion<[TString, TNull]> }> {
  return Type.Object({ items: Type.Array(item), next: nullable(Type.String()) });
}
