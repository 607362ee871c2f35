import type { HandlerFactory } from './context';

export const briefHandlers: HandlerFactory<'brief'> = () => ({});
