export const checksApi = {};
