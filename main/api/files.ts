import type { HandlerFactory } from './context';

export const filesHandlers: HandlerFactory<'files'> = () => ({});
