export const lessonTables = {};
