import type { HandlerFactory } from './context';

export const dataHandlers: HandlerFactory<'data'> = () => ({});
