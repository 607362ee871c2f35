import type { Caller } from '@shared/domain/caller';
import { builtInPolicy, type Policy } from '@shared/domain/policy';

export class Policies {
  /** Rejects if a layer is broken. */
  resolve(_caller: Caller): Promise<Policy> {
    return Promise.resolve(builtInPolicy); // SKELETON
  }
}
