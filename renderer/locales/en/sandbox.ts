export const sandbox = {}; // SKELETON
