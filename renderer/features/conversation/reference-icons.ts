import type { Reference } from '@shared/domain/reference-terms';
import { Braces, FileCode, FileDiff, Folder, SquareTerminal, TextQuote, TextSelect } from '@lucide/vue';
import type { Component } from 'vue';

export const referenceIcons: Record<Reference['kind'], Component> = {
  file: FileCode,
  folder: Folder,
  symbol: Braces,
  changes: FileDiff,
  terminal: SquareTerminal,
  selection: TextSelect,
  output: TextQuote,
};
