export const approvals = {}; // SKELETON
