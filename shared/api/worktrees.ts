export const worktreesApi = {};
