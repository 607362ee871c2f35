import type { ErrorData } from '@shared/errors';
import { dim, indent, lines, red } from '../terminal/text';
import { t } from '../terminal/words';

export function describeError({ code, message, detail }: ErrorData): string {
  return lines(`${red('✗')} ${t(message)} ${dim(`(${code})`)}`, indent(t(detail)));
}
