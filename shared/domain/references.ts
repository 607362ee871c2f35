import Type from 'typebox';
import { MAX_REFERENCE_LENGTH, MAX_REFERENCES, type Reference } from './reference-terms';
import { exactly } from './schema';

const path = Type.String({ minLength: 1, maxLength: 4096 });
const name = Type.String({ minLength: 1, maxLength: 1000 });
const line = Type.Integer({ minimum: 1 });
const text = Type.String({ maxLength: MAX_REFERENCE_LENGTH });

export const References = Type.Array(
  Type.Unsafe<Reference>(
    Type.Union([
      exactly({ kind: Type.Literal('file'), path, line: Type.Optional(line), endLine: Type.Optional(line) }),
      exactly({ kind: Type.Literal('folder'), path }),
      exactly({ kind: Type.Literal('symbol'), name }),
      exactly({ kind: Type.Literal('changes') }),
      exactly({ kind: Type.Literal('terminal'), name: Type.Optional(name) }),
      exactly({ kind: Type.Literal('selection'), path, line, endLine: line, text }),
      exactly({ kind: Type.Literal('output'), title: name, text }),
    ]),
  ),
  { maxItems: MAX_REFERENCES },
);
