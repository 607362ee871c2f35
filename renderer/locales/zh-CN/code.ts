import type { code as english } from '../en/code';

export const code: typeof english = {};
