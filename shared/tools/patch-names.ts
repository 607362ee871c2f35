/** The two paths of a file in a patch. Null is the side on which the file does not exist. */
export interface PatchNames {
  from: string | null;
  to: string | null;
}

const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git quotes an unusual name as C does, with its bytes in octal. */
export function unquote(name: string): string {
  if (!name.startsWith('"') || !name.endsWith('"')) return name;
  return name.slice(1, -1).replace(/((?:\\[0-3][0-7]{2})+)|\\(.)/g, (_escape, octal?: string, letter: string = '') => {
    if (!octal) return escapes[letter] ?? letter;
    const bytes = Uint8Array.from(octal.slice(1).split('\\'), (digits) => parseInt(digits, 8));
    return new TextDecoder().decode(bytes);
  });
}

/** A tab and a time may follow the name. */
function readName(field: string): string | null {
  const name = unquote((field.split('\t', 1)[0] ?? '').trim());
  return /^(?:[ab]\/|\/)dev\/null$/.test(name) ? null : name;
}

/** From the fields of `---` and `+++`. `a/` and `b/` are git's prefixes only as a pair: a project may have such folders. */
export function readNames(oldField: string, newField: string): PatchNames {
  const [from, to] = [readName(oldField), readName(newField)];
  const hasPrefixes = (from?.startsWith('a/') ?? true) && (to?.startsWith('b/') ?? true);
  return hasPrefixes ? { from: from?.slice(2) ?? null, to: to?.slice(2) ?? null } : { from, to };
}

/** From what follows `diff --git`. Names may hold spaces, so only two of the same length can be told apart. */
export function readGitNames(fields: string): PatchNames {
  const middle = (fields.length - 1) / 2;
  return fields[middle] === ' ' ? readNames(fields.slice(0, middle), fields.slice(middle + 1)) : { from: '', to: '' };
}
