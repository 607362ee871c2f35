import type { HandlerFactory } from './context';

export const terminalsHandlers: HandlerFactory<'terminals'> = () => ({});
