import type { HandlerFactory } from './context';

export const reportsHandlers: HandlerFactory<'reports'> = () => ({});
