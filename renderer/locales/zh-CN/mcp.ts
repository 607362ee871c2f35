import type { mcp as english } from '../en/mcp';

export const mcp: typeof english = {};
