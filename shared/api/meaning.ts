// SKELETON
export const meaningApi = {};
