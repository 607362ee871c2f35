import { createTranslator } from '@shared/sentences/translator';
import { shallowRef, watch } from 'vue';
import { locale } from '.';

const toChinese = shallowRef<(text: string) => string>();

watch(
  locale,
  async (language) => {
    if (language !== 'zh-CN' || toChinese.value) return;
    const { catalogue } = await import('@shared/sentences/zh-CN');
    toChinese.value = createTranslator(catalogue);
  },
  { immediate: true },
);

/**
 * A sentence that the broker or a worker wrote, in the window's language. It is for display only, and never for the text
 * of a user, a repository or a model.
 */
export function translate(text: string | null | undefined): string {
  if (!text) return '';
  return locale.value === 'zh-CN' && toChinese.value ? toChinese.value(text) : text;
}

/** The notices about a goal list its criteria after a verdict, and those are the user's own words. */
export function translateNotice(notice: string, message: string): string {
  if (notice !== 'goalUnmet' && notice !== 'goalPursued') return translate(message);
  const translateLine = (line: string, index: number): string => {
    if (!line.startsWith('- ')) return index === 0 ? translate(line) : line;
    const [verdict, ...criterion] = line.slice(2).split(': ');
    return `- ${[translate(verdict), ...criterion].join(': ')}`;
  };
  return message.split('\n').map(translateLine).join('\n');
}
