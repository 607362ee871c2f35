export const terminalsApi = {};
