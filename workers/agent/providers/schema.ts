/** The keywords that every server understands. */
export type Schema = {
  type?: string;
  description?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
};

interface FullSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, FullSchema>;
  items?: FullSchema;
  anyOf?: FullSchema[];
  oneOf?: FullSchema[];
  allOf?: FullSchema[];
  $ref?: string;
  const?: unknown;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
}

/** References can be circular, or double at each level. Those past this many are left open. */
const MAX_REFERENCES = 50;

function described(schema: FullSchema): string | undefined {
  const { description, minimum, maximum = schema.maxItems } = schema;
  const limits = [
    minimum !== undefined && minimum > 1 && `At least ${minimum}.`,
    maximum !== undefined && `At most ${maximum}.`,
    schema.default !== undefined && `By default ${JSON.stringify(schema.default)}.`,
  ];
  return [description, ...limits].filter(Boolean).join(' ') || undefined;
}

function joined(parts: Schema[]): Required<Pick<Schema, 'properties' | 'required'>> {
  return {
    properties: Object.fromEntries(parts.flatMap(({ properties }) => Object.entries(properties ?? {}))),
    required: [...new Set(parts.flatMap(({ required }) => required ?? []))],
  };
}

/**
 * A copy that no server refuses. llama.cpp turns bounds and patterns into a grammar that can fail to parse, Ollama drops
 * references, OpenAI wants `items` and Anthropic an object at the top. The broker validates against the full schema.
 */
export function portableSchema(root: FullSchema): Schema {
  let references = 0;

  function referredTo(reference: string): FullSchema {
    if (!reference.startsWith('#') || ++references > MAX_REFERENCES) return {};
    const keys = reference.split('/').slice(1);
    return keys.reduce<unknown>((at, key) => (at as Record<string, unknown> | undefined)?.[key], root) ?? {};
  }

  function portable({ $ref, ...schema }: FullSchema): Schema {
    if ($ref) return portable({ ...referredTo($ref), ...schema });
    const parts = schema.allOf?.map(portable) ?? [];
    const type =
      [schema.type].flat().find((name) => name !== 'null') ?? parts[0]?.type ?? (schema.properties && 'object');
    const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, portable(field)] as const);
    const { properties, required } = joined([
      ...parts,
      { properties: Object.fromEntries(fields), required: schema.required },
    ]);
    return {
      type,
      description: described(schema),
      enum: schema.enum ?? ('const' in schema ? [schema.const] : parts[0]?.enum),
      required: required.length > 0 ? required : undefined,
      properties: type === 'object' ? properties : undefined,
      items: type === 'array' ? portable(schema.items ?? parts[0]?.items ?? {}) : undefined,
      anyOf: (schema.anyOf ?? schema.oneOf)?.map(portable),
    };
  }

  const { anyOf = [], ...top } = portable(root);
  return { ...top, type: 'object', properties: joined([...anyOf, top]).properties };
}
