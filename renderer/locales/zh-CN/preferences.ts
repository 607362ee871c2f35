import type { preferences as english } from '../en/preferences';

export const preferences: typeof english = {};
