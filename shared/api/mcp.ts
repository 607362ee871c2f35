export const mcpApi = {};
