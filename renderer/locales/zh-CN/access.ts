export const access = {}; // SKELETON
