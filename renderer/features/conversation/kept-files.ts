import { type Ref, shallowRef, watch } from 'vue';
import type { PickedFile } from '../modes/files';

const STORE = 'files';

function settled<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error("The window's storage failed."));
  });
}

let database: Promise<IDBDatabase> | undefined;

async function openStore(): Promise<IDBObjectStore> {
  database ??= settled(
    Object.assign(indexedDB.open('forgepilot.drafts'), {
      onupgradeneeded(this: IDBOpenDBRequest) {
        this.result.createObjectStore(STORE);
      },
    }),
  );
  return (await database).transaction(STORE, 'readwrite').objectStore(STORE);
}

/** Storage that is full or forbidden must not stop the user from attaching a file. */
export function keepFiles(name: string, files: PickedFile[]): void {
  openStore()
    .then((store) => (files.length > 0 ? store.put(files, name) : store.delete(name)))
    .catch(() => {});
}

/** Those of the drafts that are named after one of these projects or tasks. */
export function forgetKeptFilesOf(ids: string[]): void {
  openStore()
    .then((store) => settled(store.getAllKeys() as IDBRequest<string[]>))
    .then((names) => names.filter((name) => ids.some((id) => name.includes(id))).forEach((name) => keepFiles(name, [])))
    .catch(() => {});
}

/** A draft's files, which survive a restart. They are too large for the storage that its text is in. */
export function useKeptFiles(name: string): Ref<PickedFile[]> {
  const files = shallowRef<PickedFile[]>([]);
  openStore()
    .then((store) => settled(store.get(name) as IDBRequest<PickedFile[] | undefined>))
    .then((kept) => kept && (files.value = [...kept, ...files.value]))
    .catch(() => {});
  watch(files, (present) => keepFiles(name, present), { flush: 'sync' });
  return files;
}
