import type { ErrorData } from '@shared/errors';
import { dim, indent, lines, red } from '../terminal/text';

export function describeError({ code, message, detail }: ErrorData): string {
  return lines(`${red('✗')} ${message} ${dim(`(${code})`)}`, indent(detail));
}
