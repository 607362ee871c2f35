import { EntitySchema, type EntitySchemaColumnOptions as Column } from 'typeorm';

export const text: Column = { type: 'text' };
export const integer: Column = { type: 'integer' };
export const real: Column = { type: 'real' };
export const boolean: Column = { type: 'boolean' };
export const json: Column = { type: 'simple-json' };
export const key = (column: Column): Column => ({ ...column, primary: true });
export const optional = (column: Column): Column => ({ ...column, nullable: true });

export function entity<Row>(name: string, columns: Record<keyof Row, Column> & { tenant?: Column }): EntitySchema<Row> {
  return new EntitySchema<Row>({ name, tableName: name, columns: { tenant: text, ...columns } });
}
