import type { terminal as english } from '../en/terminal';

export const terminal: typeof english = {};
