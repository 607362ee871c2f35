export const teamTools = {};
