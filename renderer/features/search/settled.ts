import { onWatcherCleanup, type Ref, shallowRef, watch } from 'vue';

/** Follows `source` once it has stayed the same for a while, so that a burst of keys makes one request. */
export function useSettled<Value>(source: () => Value, delayMs: number): Readonly<Ref<Value>> {
  const settled = shallowRef(source());
  watch(source, (value) => {
    const timer = setTimeout(() => (settled.value = value), delayMs);
    onWatcherCleanup(() => clearTimeout(timer));
  });
  return settled;
}
