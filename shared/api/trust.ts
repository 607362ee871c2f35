export const trustApi = {}; // SKELETON
