export const sandboxApi = {}; // SKELETON
