export const contextTables = {};
