import path from 'node:path';
import { hasCode } from '@shared/errors';

/** For `catch`: gives `value` where there is no such file or folder, and passes any other failure on. */
export function ifMissing<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (hasCode(error, 'ENOENT')) return value;
    throw error;
  };
}

/** By the names alone, so links must have been followed. A folder holds itself. */
export function holds(outer: string, inner: string): boolean {
  return path.join(inner, path.sep).startsWith(path.join(outer, path.sep));
}

export function overlap(one: string, other: string): boolean {
  return holds(one, other) || holds(other, one);
}
