import type { LineRange } from '../domain/context';
import type { ExecScope } from './exec';

export interface InstructionFile {
  path: string;
  text: string;
}

export interface ExecContextProtocol {
  /** Names the instruction files that the folders have. It reads none, so that the gate can judge them first. */
  findInstructions(params: { scope: ExecScope; folders: string[] }): string[];
  /** Leaves out those that are empty, cannot be read, or repeat another of their folder. */
  readInstructions(params: { scope: ExecScope; paths: string[] }): InstructionFile[];
  /** Numbered lines, in whole lines up to `maxLength` characters. Without ranges, from the file's start. */
  readExcerpt(params: { scope: ExecScope; path: string; ranges: LineRange[]; maxLength: number }): {
    path: string;
    text: string;
  };
}
