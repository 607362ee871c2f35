export const landingApi = {};
