import type { HandlerFactory } from './context';

export const usageHandlers: HandlerFactory<'usage'> = () => ({});
