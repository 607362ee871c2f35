import type { git as english } from '../en/git';

export const git: typeof english = {};
