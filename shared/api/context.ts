export const contextApi = {};
