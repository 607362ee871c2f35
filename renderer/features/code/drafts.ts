import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';
import { desktop } from '../connection/channels';
import type { Where } from '../search/places';

const KEY_PREFIX = 'forgepilot.v1.draft.code.';
/** Storing blocks the page, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 400;

export interface Draft extends Where {
  path: string;
  /** Of the file that it was begun from. */
  hash: string;
  text: string;
  /** A secret is never put in the browser's storage. */
  isSecret: boolean;
}

const keyOf = ({ projectId, taskId }: Where, path: string): string => `${KEY_PREFIX}${taskId ?? projectId}/${path}`;

function readDraft(key: string): Draft | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? 'null') as Draft | null;
  } catch {
    return null;
  }
}

/** The unsaved text of files. Each has a key of its own, so that a large one costs the others nothing. */
export const useFileDrafts = defineStore('fileDrafts', () => {
  const drafts = shallowReactive(new Map<string, Draft>());
  /** Those that would not survive a restart: secrets, and what the storage has no room for. */
  const fleeting = shallowReactive(new Set<string>());
  const unwritten = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  /** What has not reached the storage is only here, so no other window's version takes its place. */
  function takeStored(key: string | null): void {
    if (!key?.startsWith(KEY_PREFIX) || unwritten.has(key) || fleeting.has(key)) return;
    const draft = readDraft(key);
    if (draft) drafts.set(key, draft);
    else drafts.delete(key);
  }

  function flush(): void {
    for (const key of unwritten) {
      const draft = drafts.get(key);
      try {
        if (!draft || draft.isSecret) localStorage.removeItem(key);
        else localStorage.setItem(key, JSON.stringify(draft));
        if (draft?.isSecret) fleeting.add(key);
        else fleeting.delete(key);
      } catch {
        fleeting.add(key);
      }
    }
    unwritten.clear();
    // Electron has no question of its own for a page that is being closed.
    desktop?.reportUnsaved(fleeting.size > 0);
  }

  function put(draft: Draft): void {
    const key = keyOf(draft, draft.path);
    drafts.set(key, draft);
    unwritten.add(key);
    clearTimeout(timer);
    // The desktop app must know of it before a reload that follows the last key at once.
    if (draft.isSecret) flush();
    else timer = setTimeout(flush, TYPING_PAUSE_MS);
  }

  function drop(where: Where, path: string): void {
    if (!drafts.delete(keyOf(where, path))) return;
    unwritten.add(keyOf(where, path));
    flush();
  }

  Object.keys(localStorage).forEach(takeStored);
  // Or a second window would store its text over this one's draft, and apply a change without a word about it.
  addEventListener('storage', ({ key }) => takeStored(key));
  addEventListener('pagehide', flush);
  addEventListener('beforeunload', (event) => {
    flush();
    // Electron would refuse to close without saying why.
    if (fleeting.size > 0 && !desktop) event.preventDefault();
  });

  return {
    put,
    drop,
    /** Of one project, its worktrees included, or of all. */
    allOf: (projectId?: string): Draft[] =>
      [...drafts.values()].filter((draft) => projectId === undefined || draft.projectId === projectId),
    find: (where: Where, path: string): Draft | undefined => drafts.get(keyOf(where, path)),
    isFleeting: (where: Where, path: string): boolean => fleeting.has(keyOf(where, path)),
    pathsIn: ({ projectId, taskId }: Where): string[] =>
      [...drafts.values()].flatMap((draft) =>
        draft.projectId === projectId && draft.taskId === taskId ? draft.path : [],
      ),
  };
});
