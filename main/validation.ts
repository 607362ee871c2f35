import { Ajv, type ErrorObject } from 'ajv';

/** Enough for a model or a person to fix a call in one go, without a wall of text for a long, wrong list. */
const MAX_PROBLEMS_SHOWN = 5;

const ajv = new Ajv({ allErrors: true });

function describe({ instancePath, keyword, params, message }: ErrorObject): string {
  const field = instancePath.slice(1).split('/').join('.');
  const member = (name: unknown): string => [field, String(name)].filter(Boolean).join('.');
  if (keyword === 'required') return `${member(params.missingProperty)} is missing`;
  if (keyword === 'additionalProperties') return `${member(params.additionalProperty)} is not known`;
  if (keyword === 'enum') return `${field} must be one of ${(params.allowedValues as string[]).join(', ')}`;
  return `${field || 'the value'} ${message}`;
}

/** What is wrong with a value, in words; null if it fits. Ajv compiles each schema once, on first use. */
export function findProblems(schema: object, value: unknown): string | null {
  const validate = ajv.compile(schema);
  return validate(value) ? null : (validate.errors ?? []).slice(0, MAX_PROBLEMS_SHOWN).map(describe).join('; ');
}
