export const dataApi = {};
