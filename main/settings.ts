import { defaultSettings, type Settings } from '@shared/domain/settings';
import type { Tables } from './store/store';

export async function readSettings({ settings }: Tables): Promise<Settings> {
  const saved = await settings.find();
  return { ...defaultSettings, ...Object.fromEntries(saved.map(({ name, value }) => [name, value])) };
}

export async function updateSettings(tables: Tables, changes: Partial<Settings>): Promise<Settings> {
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) continue;
    await tables.settings.delete({ name });
    await tables.settings.insert({ name, value });
  }
  return readSettings(tables);
}
