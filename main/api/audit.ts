import type { HandlerFactory } from './context';

export const auditHandlers: HandlerFactory<'audit'> = () => ({}); // SKELETON
