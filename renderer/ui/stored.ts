import { onScopeDispose, ref, type Ref, watch } from 'vue';

const KEY_PREFIX = 'forgepilot.v1.';

function read<Value>(key: string, initial: Value): Value {
  try {
    return (JSON.parse(localStorage.getItem(key) ?? 'null') as Value | null) ?? initial;
  } catch {
    return initial;
  }
}

/**
 * A value that survives a reload. Its initial value takes no room, so sent drafts leave nothing behind. With
 * `acrossTabs` it follows the browser's other tabs, whose work its next write would otherwise replace.
 */
export function useStored<Value>(name: string, initial: Value, { acrossTabs = false } = {}): Ref<Value> {
  const key = KEY_PREFIX + name;
  const initialJson = JSON.stringify(initial);
  const value = ref(read(key, structuredClone(initial))) as Ref<Value>;
  let isFollowing = false;
  watch(
    () => JSON.stringify(value.value),
    (json) => {
      // Written back, it could replace what the other tab has stored since.
      if (isFollowing) return;
      try {
        if (json === initialJson) localStorage.removeItem(key);
        else localStorage.setItem(key, json);
      } catch {
        // Storage that is full or forbidden must not stop the user from typing.
      }
    },
    // At once, because the component may be gone by the next tick.
    { flush: 'sync' },
  );

  function follow(event: StorageEvent): void {
    if (event.key !== key) return;
    isFollowing = true;
    value.value = read(key, JSON.parse(initialJson) as Value);
    isFollowing = false;
  }
  if (acrossTabs) {
    window.addEventListener('storage', follow);
    onScopeDispose(() => window.removeEventListener('storage', follow));
  }
  return value;
}

/** For a draft whose component is replaced by the very action that sends it. */
export function forgetStored(name: string): void {
  localStorage.removeItem(KEY_PREFIX + name);
}

/** Whatever is named after one of these projects or tasks. */
export function forgetStoredOf(ids: string[]): void {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(KEY_PREFIX) && ids.some((id) => key.includes(id))) localStorage.removeItem(key);
}
