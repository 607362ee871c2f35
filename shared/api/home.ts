export const homeApi = {};
