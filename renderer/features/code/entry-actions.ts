import { Ban, CircleCheck, Copy, FolderOpen, MessageSquarePlus, SlidersHorizontal } from '@lucide/vue';
import type { TreeEntry } from '@shared/domain/files';
import { pathRules, patternMatcher } from '@shared/domain/path-rules';
import type { Reference } from '@shared/domain/reference-terms';
import { noPatterns } from '@shared/domain/shown-paths';
import { type Component, computed, onWatcherCleanup, reactive, shallowRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import { type Action, useAction } from '../../ui/action';
import { copyPath, reveal } from '../../ui/reveal';
import { useConnection } from '../connection/store';
import { useReferences } from '../conversation/references';
import { useProjects } from '../projects/store';
import type { Where } from '../search/places';
import { nameOf, patternOf } from './tree-rows';

const NOTICE_MS = 8000;

type Entry = Pick<TreeEntry, 'path' | 'kind'>;

export interface EntryAction {
  id: string;
  icon: Component;
  title: string;
  run(): unknown;
}

export interface EntryActions {
  readonly action: Action;
  /** What was done last, and where it can be seen. */
  readonly notice: { text: string; link?: { to: string; label: string } } | null;
  isForbidden(entry: Entry): boolean;
  addToContext(reference: Reference & { path: string }): void;
  of(entry: Entry): EntryAction[];
}

/** What can be done with a file or a folder, from the tree's menu and from the palette. */
export function useEntryActions(where: Where): EntryActions {
  const { broker } = useConnection();
  const [projects, references, router] = [useProjects(), useReferences(), useRouter()];
  const action = useAction();
  const notice = shallowRef<EntryActions['notice']>(null);
  const project = computed(() => projects.find(where.projectId));
  const access = computed(() => project.value?.access ?? { forbiddenPaths: [] as string[], readablePaths: [] });
  const rules = computed(() =>
    pathRules({ ...noPatterns, forbidden: access.value.forbiddenPaths, readable: access.value.readablePaths }),
  );
  // A list of readable paths names files, and leaves the folders above them open.
  const matchesForbidden = computed(() => patternMatcher(access.value.forbiddenPaths));
  const isForbidden = ({ path, kind }: Entry): boolean =>
    kind === 'folder' ? matchesForbidden.value(path) : !rules.value.isReadable(path);
  const accessPage = `/access/${where.projectId}`;

  watch(notice, () => {
    const timer = setTimeout(() => (notice.value = null), NOTICE_MS);
    onWatcherCleanup(() => clearTimeout(timer));
  });

  function addToContext(reference: Reference & { path: string }): void {
    void action.run(async () => {
      const link = { to: references.add(where, reference), label: t('tree.toConversation') };
      notice.value = { text: t('tree.added', { name: nameOf(reference.path) }), link };
    });
  }

  async function setForbidden(entry: Entry, isForbidden: boolean): Promise<void> {
    const pattern = patternOf(entry);
    await projects.changeAccess(where.projectId, ({ forbiddenPaths }) => ({
      forbiddenPaths: [...forbiddenPaths.filter((other) => other !== pattern), ...(isForbidden ? [pattern] : [])],
    }));
    const text = t(isForbidden ? 'tree.nowForbidden' : 'tree.ruleRemoved', { name: nameOf(entry.path) });
    notice.value = { text, link: { to: accessPage, label: t('tree.accessRules') } };
  }

  async function absolutePath(path: string): Promise<string> {
    const { root } = await broker.call('files.root', where);
    return root.startsWith('/') ? `${root}/${path}` : `${root}\\${path.replaceAll('/', '\\')}`;
  }

  function of(entry: Entry): EntryAction[] {
    const { path, kind } = entry;
    const item = (id: string, icon: Component, title: string, work: () => Promise<unknown>): EntryAction => ({
      id,
      icon,
      title,
      run: () => action.run(work),
    });
    const accessItem = access.value.forbiddenPaths.includes(patternOf(entry))
      ? item('allow', CircleCheck, t('tree.allow'), () => setForbidden(entry, false))
      : isForbidden(entry)
        ? item('access', SlidersHorizontal, t('tree.forbiddenByRule'), () => router.push(accessPage))
        : item('forbid', Ban, t('tree.forbid'), () => setForbidden(entry, true));
    return [
      { id: 'addFile', icon: MessageSquarePlus, title: t('tree.add'), run: () => addToContext({ kind, path }) },
      accessItem,
      ...(may('edit')
        ? [item('reveal', FolderOpen, t('tree.reveal'), () => reveal(broker.call('files.reveal', { ...where, path })))]
        : []),
      item('copyPath', Copy, t('tree.copyPath'), () => absolutePath(path).then(copyPath)),
      item('copyRelativePath', Copy, t('tree.copyRelativePath'), async () => copyPath(path)),
    ];
  }

  return reactive({ action, notice, isForbidden, addToContext, of });
}
