import { onScopeDispose, ref, type Ref } from 'vue';

/** The time in milliseconds, moving on each second for as long as the calling component lives. */
export function useNow(): Readonly<Ref<number>> {
  const now = ref(Date.now());
  const timer = setInterval(() => (now.value = Date.now()), 1000);
  onScopeDispose(() => clearInterval(timer));
  return now;
}
