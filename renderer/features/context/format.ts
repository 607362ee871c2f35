import { locale } from '../../locales';

export function formatTokens(tokens: number): string {
  return tokens.toLocaleString(locale.value);
}
