// SKELETON
import type { HandlerFactory } from './context';

export const semanticHandlers: HandlerFactory<'semantic'> = () => ({});
