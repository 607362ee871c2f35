import type { HandlerFactory } from './context';

export const trustHandlers: HandlerFactory<'trust'> = () => ({}); // SKELETON
