export const plansApi = {}; // SKELETON
