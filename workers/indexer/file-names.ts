// SKELETON
import type { FoundFile } from '@shared/domain/search';
import type { View } from './view';

export function findFiles(_view: View, _query: string, _limit: number): FoundFile[] {
  return [];
}
