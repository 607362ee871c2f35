import type { HandlerFactory } from './context';

export const composerHandlers: HandlerFactory<'composer'> = () => ({});
