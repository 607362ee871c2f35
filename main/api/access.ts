import type { HandlerFactory } from './context';

export const accessHandlers: HandlerFactory<'access'> = () => ({}); // SKELETON
