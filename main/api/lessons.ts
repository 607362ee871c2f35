import type { HandlerFactory } from './context';

export const lessonsHandlers: HandlerFactory<'lessons'> = () => ({});
