export const accessApi = {}; // SKELETON
