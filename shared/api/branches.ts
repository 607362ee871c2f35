export const branchesApi = {};
