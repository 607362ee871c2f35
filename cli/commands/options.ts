import { InvalidArgumentError, Option } from 'commander';

export const TASK_ID_HELP = "the task's id, or any unique start of it";

/** Parses an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Binds a decision to the task as it was shown, for a program that asks its user between two commands. */
export function seenOption(): Option {
  return new Option('--seen <sequence>', 'refuse if the task has moved on from this "sequence"').argParser(
    wholeNumber(),
  );
}

export function wholeNumber(maximum: number = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
    if (Number(value) > maximum) throw new InvalidArgumentError(`It must be at most ${maximum}.`);
    return Number(value);
  };
}
