export const gitApi = {};
