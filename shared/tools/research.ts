export const researchTools = {};
