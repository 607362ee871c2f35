import type { HandlerFactory } from './context';

export const evaluationHandlers: HandlerFactory<'evaluation'> = () => ({});
