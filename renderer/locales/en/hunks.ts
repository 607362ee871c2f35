export const hunks = {};
