import Type, { type TSchema } from 'typebox';
import { exactly, oneOf } from './schema';
import { settingEntries, type SettingShape, type SettingValues } from './setting-table';

function schemaOf(shape: SettingShape): TSchema {
  switch (shape.kind) {
    case 'choice':
      return oneOf(shape.choices);
    case 'number':
      return (shape.isWhole ? Type.Integer : Type.Number)({ minimum: shape.min, maximum: shape.max });
    case 'text':
      return Type.String({ maxLength: 4096 });
    case 'patterns':
      return Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { maxItems: 200 });
  }
}

const fields = exactly(Object.fromEntries(settingEntries.map(([name, shape]) => [name, schemaOf(shape)])));

export type Settings = SettingValues;
export const Settings = Type.Unsafe<Settings>(fields);
export const SettingChanges = Type.Unsafe<Partial<Settings>>(exactly(Type.Partial(fields).properties));

export const defaultSettings = Object.fromEntries(
  settingEntries.map(([name, { initial }]) => [name, initial]),
) as Settings;
