import { allPages } from '@shared/api/file-paging';
import type { TreeEntry } from '@shared/domain/files';
import { type ErrorData, toErrorData } from '@shared/errors';
import { computed, markRaw, reactive, ref, shallowReactive, watch } from 'vue';
import { useStored } from '../../ui/stored';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import type { Where } from '../search/places';
import { useSettled } from '../search/settled';
import { foldersAbove, groupByFolder, ROOT, type Row, rowsOf, visibleRows } from './tree-rows';

export const ageMinutes = { any: undefined, hour: 60, day: 24 * 60, week: 7 * 24 * 60, month: 30 * 24 * 60 };
/** Nobody looks through more, and a narrower filter finds the rest. */
export const MAX_FILTERED = 5000;
const TYPING_PAUSE_MS = 150;

export interface Tree {
  name: string;
  age: keyof typeof ageMinutes;
  readonly isFiltered: boolean;
  readonly isTruncated: boolean;
  /** Null until there is anything to show. */
  readonly rows: Row[] | null;
  readonly error: ErrorData | null;
  /** The folders that are on show, and what they looked like when they were listed. */
  readonly stamps: Map<string, string>;
  /** The row that the keys act on. */
  chosen: string;
  isOpen(folder: string): boolean;
  isLoading(folder: string): boolean;
  setOpen(folder: string, isOpen: boolean): void;
  collapse(): void;
  /** Opens the folders above a file. */
  show(path: string): void;
  list(folder: string): Promise<void>;
  reload(): Promise<unknown>;
}

/** A folder is listed when it is opened, so the size of the project does not matter. Filters ask the index. */
export function useTree(where: Where): Tree {
  const connection = useConnection();
  const { broker } = connection;
  const [name, age, chosen] = [ref(''), ref<Tree['age']>('any'), ref('')];
  const opened = useStored<string[]>(`code.folders.${where.projectId}`, []);
  const openSet = computed(() => new Set(opened.value));
  const listed = shallowReactive(new Map<string, Row[]>());
  const stamps = markRaw(new Map<string, string>());
  const loading = shallowReactive(new Map<string, object>());
  const listingError = ref<ErrorData | null>(null);

  const settledName = useSettled(() => name.value.trim(), TYPING_PAUSE_MS);
  const isFiltered = computed(() => settledName.value !== '' || age.value !== 'any');
  const closedInFilter = shallowReactive(new Set<string>());
  const filtered = useFetched(
    async () => {
      if (!isFiltered.value) return null;
      const filter = { ...where, folder: ROOT, name: settledName.value, withinMinutes: ageMinutes[age.value] };
      const files = await allPages<TreeEntry>(
        (cursor) => broker.call('files.filter', { ...filter, cursor }),
        MAX_FILTERED,
      );
      return { folders: groupByFolder(files.slice(0, MAX_FILTERED)), isTruncated: files.length > MAX_FILTERED };
    },
    settledName,
    age,
  );
  watch([settledName, age], () => closedInFilter.clear());

  const isOpen = (folder: string): boolean =>
    isFiltered.value ? !closedInFilter.has(folder) : openSet.value.has(folder);
  const rows = computed(() => {
    const folders = isFiltered.value ? filtered.value?.folders : listed;
    return folders?.has(ROOT) ? markRaw(visibleRows(folders, isOpen)) : null;
  });

  function listOpenIn(folder: string): void {
    for (const { kind, path } of listed.get(folder) ?? []) {
      if (kind !== 'folder' || !openSet.value.has(path)) continue;
      if (stamps.has(path)) listOpenIn(path);
      else if (!loading.has(path)) void list(path);
    }
  }

  async function list(folder: string): Promise<void> {
    const own = {};
    loading.set(folder, own);
    try {
      // The stamp comes first, so that a change during the listing is noticed afterwards.
      const [stamp = ''] = await broker.call('files.stamps', { ...where, paths: [folder] });
      const entries = await allPages((cursor) => broker.call('files.list', { ...where, folder, cursor }));
      if (loading.get(folder) !== own) return;
      if (folder === ROOT || openSet.value.has(folder)) stamps.set(folder, stamp);
      listed.set(folder, rowsOf(entries));
      listOpenIn(folder);
    } catch (error) {
      if (loading.get(folder) !== own) return;
      forget(folder);
      const data = toErrorData(error);
      // A folder that has been deleted simply goes.
      if (connection.state === 'connected' && (folder === ROOT || !data.context.missing)) listingError.value = data;
    }
    loading.delete(folder);
  }

  function forget(folder: string): void {
    for (const known of [...stamps.keys()])
      if (known === folder || known.startsWith(`${folder}/`)) stamps.delete(known);
    listed.delete(folder);
  }

  function setOpen(folder: string, isOpen: boolean): void {
    if (isFiltered.value) return void (isOpen ? closedInFilter.delete(folder) : closedInFilter.add(folder));
    opened.value = [...opened.value.filter((other) => other !== folder), ...(isOpen ? [folder] : [])];
    listingError.value = null;
    if (isOpen) void list(folder);
    else forget(folder);
  }

  function collapse(): void {
    for (const { kind, path, depth } of rows.value ?? []) if (kind === 'folder' && depth === 0) setOpen(path, false);
    if (!isFiltered.value) opened.value = [];
  }

  function show(path: string): void {
    opened.value = [...new Set([...opened.value, ...foldersAbove(path)])];
    chosen.value = path;
    listOpenIn(ROOT);
  }

  function reload(): Promise<unknown> {
    listingError.value = null;
    stamps.clear();
    return Promise.all([list(ROOT), filtered.reload()]);
  }

  watch(
    () => connection.generation,
    (generation) => generation > 0 && reload(),
    { immediate: true },
  );

  return reactive({
    name,
    age,
    chosen,
    isFiltered,
    rows,
    stamps,
    isOpen,
    setOpen,
    collapse,
    show,
    list,
    reload,
    isTruncated: computed(() => isFiltered.value && Boolean(filtered.value?.isTruncated)),
    error: computed(() => (isFiltered.value ? filtered.error : listingError.value)),
    isLoading: (folder: string): boolean => loading.has(folder) && !listed.has(folder),
  });
}
