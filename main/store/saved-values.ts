// A part's own configuration, kept as one JSON value in the `settings` table. A name that ends in ":" and a project's id
// is deleted with that project.
import type { Tables } from './store';

export async function readValue<Value>({ settings }: Tables, name: string, otherwise: Value): Promise<Value> {
  return ((await settings.first({ name }))?.value ?? otherwise) as Value;
}

export async function writeValue({ settings }: Tables, name: string, value: unknown): Promise<void> {
  await settings.delete({ name });
  await settings.insert({ name, value });
}

/** An empty list or text leaves no row. */
export function writeUnlessEmpty(tables: Tables, name: string, value: unknown[] | string): Promise<void> {
  return value.length > 0 ? writeValue(tables, name, value) : tables.settings.delete({ name });
}
