export const composerApi = {};
