// Apart from the schemas, so that thin clients can refuse a reference before they send it.

/** Something that the user points the model at. Paths are relative to the project, with forward slashes. */
export type Reference =
  | { kind: 'file'; path: string; line?: number; endLine?: number }
  | { kind: 'folder'; path: string }
  | { kind: 'symbol'; name: string }
  | { kind: 'changes' }
  | { kind: 'terminal'; name?: string }
  /** Lines as an editor shows them, saved or not. */
  | { kind: 'selection'; path: string; line: number; endLine: number; text: string }
  /** Text from no file, such as a part of a terminal or a stack. */
  | { kind: 'output'; title: string; text: string };

/** In one message. More would leave none of them room. */
export const MAX_REFERENCES = 20;
/** In characters, for each: about 8,000 tokens. */
export const MAX_REFERENCE_LENGTH = 32_000;

/** Short, and the same in every language. */
export function labelOf(reference: Reference): string {
  switch (reference.kind) {
    case 'file':
    case 'selection': {
      const { path, line, endLine = line } = reference;
      return line ? `${path}:${line}${endLine === line ? '' : `-${endLine}`}` : path;
    }
    case 'folder':
      return `${reference.path}/`;
    case 'symbol':
      return reference.name;
    case 'changes':
      return '@changes';
    case 'terminal':
      return reference.name ? `@terminal:${reference.name}` : '@terminal';
    case 'output':
      return reference.title;
  }
}
