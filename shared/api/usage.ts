export const usageApi = {};
