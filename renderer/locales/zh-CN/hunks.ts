import type { hunks as english } from '../en/hunks';

export const hunks: typeof english = {};
