const confirmation = /^(?:(yes|y|是的?)|no|n|否|不是?)(?:$|[\s,.;:!，。；：！]+)([^]*)/i;

/**
 * The options that an answer such as "1, 3" picks, with `undefined` for a number that has none. Null for own words,
 * which a number is too where the options are numbers themselves.
 */
export function pickedOptions(answer: string, options: string[]): (string | undefined)[] | null {
  if (options.length === 0 || !/^\d[\d\s,]*$/.test(answer) || options.some((option) => /^[\d.]+$/.test(option)))
    return null;
  return [...new Set(answer.match(/\d+/g))].map((number) => options[Number(number) - 1]);
}

export function readConfirmation(answer: string): { isAccepted: boolean; note: string } | null {
  const match = confirmation.exec(answer);
  return match && { isAccepted: match[1] !== undefined, note: match[2] ?? '' };
}
