import type { HandlerFactory } from './context';

export const homeHandlers: HandlerFactory<'home'> = () => ({});
