import type { SettingName } from '@shared/domain/setting-table';
import { locale, messages } from '../../locales';

type Labels = Partial<Record<SettingName, Record<string, string>>>;

/** The labels of a setting's choices, by value. */
export function choiceLabels(name: SettingName, language = locale.value): Record<string, string> {
  return (messages[language].settings.choices as Labels)[name] ?? {};
}

export function choiceLabel(name: SettingName, value: string): string {
  return choiceLabels(name)[value] ?? value;
}
