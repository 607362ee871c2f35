export const assetsApi = {};
