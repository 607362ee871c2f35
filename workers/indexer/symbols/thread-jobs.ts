// SKELETON
export {};
