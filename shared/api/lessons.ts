export const lessonsApi = {};
