export const limits = {}; // SKELETON
