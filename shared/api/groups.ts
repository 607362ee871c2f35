export const groupsApi = {};
