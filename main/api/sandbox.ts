import type { HandlerFactory } from './context';

export const sandboxHandlers: HandlerFactory<'sandbox'> = () => ({}); // SKELETON
