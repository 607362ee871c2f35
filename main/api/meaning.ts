// SKELETON
import type { HandlerFactory } from './context';

export const meaningHandlers: HandlerFactory<'meaning'> = () => ({});
