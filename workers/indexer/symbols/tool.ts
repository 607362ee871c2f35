// SKELETON
import type { View } from '../view';

/** The result of `search_symbols`, for a model. */
export function describeSymbols(_view: View, _query: string): Promise<string> {
  return Promise.resolve('');
}
