import { useRouter } from 'vue-router';
import { useConnection } from '../connection/store';
import { landingAddress } from './addresses';

/** Returns the function that begins a landing and opens its page. */
export function useLandingStart(): (taskIds: string[], apply: boolean) => Promise<void> {
  const { broker } = useConnection();
  const router = useRouter();
  return async (taskIds, apply) => {
    await router.push(landingAddress(await broker.call('landing.start', { taskIds, apply })));
  };
}
