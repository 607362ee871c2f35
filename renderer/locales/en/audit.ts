export const audit = {}; // SKELETON
