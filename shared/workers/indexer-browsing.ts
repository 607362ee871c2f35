import type { IndexMark, Page, TreeEntry } from '../domain/files';
import type { ViewScope } from './indexer-scope';

export interface FileFilter {
  folder: string;
  name: string;
  withinMinutes?: number;
  cursor?: string;
}

export interface BrowsingProtocol {
  filterFiles(params: FileFilter & { scope: ViewScope }): Page<TreeEntry>;
  indexMarks(params: { scope: ViewScope; paths: string[] }): IndexMark[];
}
