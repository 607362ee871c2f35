import type { TSchema } from 'typebox';

interface Shape {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Shape[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  pattern?: string;
  minItems?: number;
  minLength?: number;
  minimum?: number;
}

/** The least value that fits a schema. A field in `given` gets that value, even where it is optional, unless it can be null. */
export function sampleOf(schema: TSchema | Shape, given: Record<string, unknown>, isTop = true): unknown {
  const shape = schema as Shape;
  const { properties = {}, required = [], pattern = '' } = shape;
  const inner = (part: Shape) => sampleOf(part, given, false);
  if ('const' in shape) return shape.const;
  if (shape.enum) return shape.enum[0];
  if (shape.anyOf) return inner(shape.anyOf[0]!);
  switch (shape.type) {
    case 'object': {
      const fields = Object.entries(properties).filter(([name]) => required.includes(name) || (isTop && name in given));
      const valueOf = (name: string, part: Shape) =>
        part.anyOf?.some(({ type }) => type === 'null') ? null : (given[name] ?? inner(part));
      return Object.fromEntries(fields.map(([name, part]) => [name, valueOf(name, part)]));
    }
    case 'array':
      return Array.from({ length: shape.minItems ?? 0 }, () => inner(shape.items!));
    case 'string':
      return ['x'.repeat(shape.minLength || 1), '1', 'staged'].find((text) => new RegExp(pattern).test(text));
    case 'boolean':
      return false;
    case 'null':
      return null;
    default:
      return shape.minimum ?? 1;
  }
}
