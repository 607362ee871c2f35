import type { HandlerFactory } from './context';

export const landingHandlers: HandlerFactory<'landing'> = () => ({});
