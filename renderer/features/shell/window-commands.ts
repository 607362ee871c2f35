import { waitsForUser } from '@shared/domain/approvals';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { useCommands } from '../commands/registry';
import { useShortcuts } from '../commands/store';
import { desktop } from '../connection/channels';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';
import { useSettings } from '../settings/store';
import { useTasks } from '../tasks/store';
import { useLayout } from './layout';
import { setUpScreens, workScreens } from './screens';

/** What can be done on every page. */
export function useWindowCommands(): void {
  const [router, layout, shortcuts] = [useRouter(), useLayout(), useShortcuts()];
  const [projects, tasks, settings] = [useProjects(), useTasks(), useSettings()];

  function showNextWaiting(): unknown {
    const waiting = tasks.newestFirst.filter(waitsForUser);
    const at = waiting.findIndex(({ id }) => id === router.currentRoute.value.params.taskId);
    const next = waiting[(at + 1) % waiting.length];
    return router.push(next ? `/tasks/${next.id}` : '/approvals');
  }

  useCommands(() => {
    const [go, group] = [t('frame.groups.go'), t('frame.groups.window')];
    const openPalette = (): unknown => (shortcuts.dialog = 'palette');
    return [
      ...[...workScreens, ...setUpScreens].map(({ name, path, title, keys }) => ({
        id: `go.${name}`,
        group: go,
        title: title(),
        keys,
        run: () => router.push(path),
      })),
      { id: 'go.waiting', group: go, title: t('frame.nextWaiting'), keys: 'Mod+Shift+Y', run: showNextWaiting },
      { id: 'go.back', group: go, title: t('common.goBack'), run: router.back },
      { id: 'go.forward', group: go, title: t('frame.forward'), run: router.forward },
      { id: 'projects.open', group, title: t('projects.open'), keys: 'Mod+O', run: projects.chooseFolder },
      ...(desktop
        ? []
        : [{ id: 'window.signOut', group, title: t('signIn.signOut'), run: () => useConnection().changeUser(null) }]),
      { id: 'window.palette', group, title: t('palette.title'), keys: 'Mod+K', run: openPalette },
      { id: 'window.shortcuts', group, title: t('shortcuts.title'), run: () => (shortcuts.dialog = 'shortcuts') },
      {
        id: 'window.sidebar',
        group,
        title: t('frame.toggleSidebar'),
        keys: 'Mod+B',
        run: () => (layout.hidesSidebar = !layout.hidesSidebar),
      },
      ...(['light', 'dark', 'system'] as const).map((theme) => ({
        id: `theme.${theme}`,
        group,
        title: t(`frame.themes.${theme}`),
        run: () => settings.update({ theme }),
      })),
      ...(['en', 'zh-CN'] as const).map((language) => ({
        id: `language.${language}`,
        group,
        title: t(`frame.languages.${language}`),
        run: () => settings.update({ language }),
      })),
    ];
  });
}
