export const briefApi = {};
