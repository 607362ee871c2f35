import type { HandlerFactory } from './context';

export const checksHandlers: HandlerFactory<'checks'> = () => ({});
