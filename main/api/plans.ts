import type { HandlerFactory } from './context';

export const plansHandlers: HandlerFactory<'plans'> = () => ({}); // SKELETON
