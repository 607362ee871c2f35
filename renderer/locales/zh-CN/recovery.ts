import type { recovery as english } from '../en/recovery';

export const recovery: typeof english = {};
