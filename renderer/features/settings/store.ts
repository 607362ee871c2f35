import { personalSettings } from '@shared/domain/setting-table';
import type { Settings } from '@shared/domain/settings';
import { defineStore } from 'pinia';
import { computed, onScopeDispose, ref, watch, watchEffect } from 'vue';
import { locale } from '../../locales';
import { abilities, may } from '../../ui/abilities';
import { useStored } from '../../ui/stored';
import { desktop } from '../connection/channels';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

/** In pixels, as the theme has them. Rows keep their height, so a step is as large as they can take. */
const textSizes = { '--text-xs': 11, '--text-sm': 12, '--text-md': 13, '--text-lg': 15, '--text-xl': 20 };
const textGrowth: Record<Settings['textSize'], number> = { small: -1, medium: 0, large: 1.5 };

export const useSettings = defineStore('settings', () => {
  const { broker } = useConnection();
  const saved = useFetched(() => broker.call('settings.get', {}));

  /** What a role that may not edit has chosen for this browser. It holds until the role is known, so nothing flashes. */
  const stored = useStored<Partial<Settings>>('ownSettings', {}, { acrossTabs: true });
  const own = computed(() => (abilities.value?.includes('edit') ? {} : stored.value));
  /** The settings as they hold in this window. */
  const values = computed((): Settings | undefined => saved.value && { ...saved.value, ...own.value });
  const staysInBrowser = (name: string): boolean => personalSettings.includes(name) && !may('edit');

  /** A copy, so that the first paint and the signed-out page look right without the broker. */
  const look = useStored<Pick<Settings, 'theme' | 'language'>>('look', { theme: 'system', language: 'system' });
  watch(values, (settings) => settings && (look.value = { theme: settings.theme, language: settings.language }));

  const darkQuery = matchMedia('(prefers-color-scheme: dark)');
  const systemIsDark = ref(darkQuery.matches);
  darkQuery.onchange = () => (systemIsDark.value = darkQuery.matches);
  onScopeDispose(() => (darkQuery.onchange = null));
  const isDark = computed(() => (look.value.theme === 'system' ? systemIsDark.value : look.value.theme === 'dark'));

  watchEffect(() => {
    const { theme, language } = look.value;
    const systemLanguage = navigator.language.toLowerCase().startsWith('zh') ? 'zh-CN' : 'en';
    document.documentElement.lang = locale.value = language === 'system' ? systemLanguage : language;
    document.documentElement.dataset.theme = theme;
  });
  watchEffect(() => desktop?.reportLanguage(locale.value));

  watchEffect(() => {
    const growth = textGrowth[values.value?.textSize ?? 'medium'];
    const { style } = document.documentElement;
    for (const [name, size] of Object.entries(textSizes)) {
      if (growth === 0) style.removeProperty(name);
      else style.setProperty(name, `${size + growth}px`);
    }
  });

  async function update(changes: Partial<Settings>): Promise<void> {
    if (Object.keys(changes).every(staysInBrowser)) stored.value = { ...stored.value, ...changes };
    else saved.value = await broker.call('settings.update', { changes });
  }

  return { saved, values, isDark, staysInBrowser, update };
});
