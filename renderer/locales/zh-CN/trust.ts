export const trust = {}; // SKELETON
