export const filesApi = {};
