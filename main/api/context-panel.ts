import type { HandlerFactory } from './context';

export const contextHandlers: HandlerFactory<'context'> = () => ({});
