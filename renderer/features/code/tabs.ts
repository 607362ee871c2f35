import { computed, markRaw, reactive, shallowRef } from 'vue';
import { useStored } from '../../ui/stored';
import type { Place, Where } from '../search/places';
import { OpenDocument } from './document';
import { useFileDrafts } from './drafts';

/** Beyond this, opening a file closes the oldest tab that has no draft. */
const MAX_TABS = 30;

export interface Tabs {
  readonly paths: string[];
  readonly active: OpenDocument | null;
  /** What the editor has yet to point out. It takes the focus too, unless `keepsFocus`. */
  readonly target: (Place & { keepsFocus?: boolean }) | null;
  /** The cursor's line in each tab. */
  readonly lines: Record<string, number>;
  documentOf(path: string): OpenDocument;
  open(place: Place & { keepsFocus?: boolean }): void;
  /** Discards its draft too. */
  close(path: string): void;
  step(by: 1 | -1): void;
  /** Says that `target` has been shown. */
  pointed(): void;
  rememberLine(path: string, line: number): void;
}

/** The checkout and each worktree have tabs of their own. */
export function useTabs(where: Where): Tabs {
  const drafts = useFileDrafts();
  const name = where.taskId ?? where.projectId;
  const paths = useStored<string[]>(`code.tabs.${name}`, []);
  const activePath = useStored(`code.active.${name}`, '');
  const lines = useStored<Record<string, number>>(`code.lines.${name}`, {});
  const documents = new Map<string, OpenDocument>();
  const target = shallowRef<Tabs['target']>(null);

  // Another window may have stored its own tabs since, and no draft may be left without one.
  paths.value = [...new Set([...paths.value, ...drafts.pathsIn(where)])];
  if (!paths.value.includes(activePath.value)) activePath.value = paths.value[0] ?? '';

  function documentOf(path: string): OpenDocument {
    const document = documents.get(path) ?? markRaw(new OpenDocument(where, path));
    documents.set(path, document);
    return document;
  }

  function close(path: string): void {
    const at = paths.value.indexOf(path);
    paths.value = paths.value.filter((other) => other !== path);
    if (activePath.value === path) activePath.value = paths.value[at] ?? paths.value.at(-1) ?? '';
    drafts.drop(where, path);
    documents.delete(path);
    lines.value = Object.fromEntries(Object.entries(lines.value).filter(([other]) => other !== path));
  }

  function open(place: NonNullable<Tabs['target']>): void {
    if (!paths.value.includes(place.path)) {
      const oldest = paths.value.length >= MAX_TABS && paths.value.find((path) => !drafts.find(where, path));
      if (oldest) close(oldest);
      paths.value.push(place.path);
    }
    activePath.value = place.path;
    target.value = { ...place };
  }

  function step(by: 1 | -1): void {
    const path = paths.value.at((paths.value.indexOf(activePath.value) + by) % paths.value.length);
    if (path) open({ path });
  }

  const active = computed(() => (activePath.value ? documentOf(activePath.value) : null));
  const pointed = (): void => void (target.value = null);
  const rememberLine = (path: string, line: number): void => void (lines.value[path] = line);
  return reactive({ paths, active, target, lines, documentOf, open, close, step, pointed, rememberLine }) as Tabs;
}
