// SKELETON
export const semanticApi = {};
