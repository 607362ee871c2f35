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
