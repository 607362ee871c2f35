export const policyApi = {}; // SKELETON
