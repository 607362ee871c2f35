export const auditApi = {}; // SKELETON
