import { watchEffect } from 'vue';
import type { Resource } from '../../ui/resource';
import { loadMonaco, type Monaco } from '../changes/load-monaco';
import { useFetched } from '../connection/fetched';
import { useSettings } from '../settings/store';

/** Keeps Monaco, once it has loaded, in the window's theme. */
export function followTheme(monaco: () => Monaco | undefined): void {
  const settings = useSettings();
  watchEffect(() => monaco()?.editor.setTheme(settings.isDark ? 'dark' : 'light'));
}

export function useMonaco(): Resource<Monaco> {
  const monaco = useFetched(loadMonaco);
  followTheme(() => monaco.value);
  return monaco;
}
