import { InvalidArgumentError } from 'commander';

export const TASK_ID_HELP = "the task's id, or any unique start of it";

/** Parses an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(maximum: number = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
    if (Number(value) > maximum) throw new InvalidArgumentError(`It must be at most ${maximum}.`);
    return Number(value);
  };
}
