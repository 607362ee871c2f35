import type { Task } from '@shared/domain/task';
import { provide } from 'vue';
import { useRouter } from 'vue-router';
import { placeLinkerKey } from '../../ui/markdown';
import { codeAddress } from '../code/address';

/** Makes the places that are named below the calling component links into the task's files. */
export function provideCodeLinks({ id: taskId, projectId }: Task): void {
  const router = useRouter();
  provide(placeLinkerKey, (place) => router.resolve(codeAddress({ projectId, taskId }, place)).href);
}
