import type { HandlerFactory } from './context';

export const mcpHandlers: HandlerFactory<'mcp'> = () => ({});
