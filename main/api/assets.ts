import type { HandlerFactory } from './context';

export const assetsHandlers: HandlerFactory<'assets'> = () => ({});
