import type { storage as english } from '../en/storage';

export const storage: typeof english = {};
