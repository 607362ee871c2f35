import { afterEach, expect, it } from 'vitest';
import { locale, messages, t } from '../../renderer/locales';

const flatten = (tree: object, prefix = ''): [string, string][] =>
  Object.entries(tree).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
const placeholders = (text: string) => [...new Set(text.match(/(?<=\{)\w+(?=\})/g))].sort();

afterEach(() => void (locale.value = 'en'));

it('has the same keys and placeholders in Chinese as in English', () => {
  const shape = (tree: object) => Object.fromEntries(flatten(tree).map(([key, text]) => [key, placeholders(text)]));
  expect(shape(messages['zh-CN'])).toEqual(shape(messages.en));
});

it.each(['en', 'zh-CN'] as const)('holds nothing in %s that vue-i18n would read as its own syntax', (language) => {
  locale.value = language;
  for (const [key, text] of flatten(messages[language])) {
    const values = Object.fromEntries(placeholders(text).map((name) => [name, 5]));
    expect(t(key as never, values)).toBe(
      text
        .split(' | ')
        .at(-1)!
        .replace(/\{\w+\}/g, '5'),
    );
  }
});

it('counts', () => {
  expect([0, 1, 2].map((count) => t('review.findings', { count }))).toEqual(['No findings', '1 finding', '2 findings']);
});
