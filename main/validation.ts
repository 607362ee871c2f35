import { isTooDeep, TOO_DEEP } from '@shared/domain/json-depth';
import { ForgeError } from '@shared/errors';
import { Ajv, type ErrorObject } from 'ajv';

/** Enough for a model or a person to fix a call in one go, without a wall of text for a long, wrong list. */
const MAX_PROBLEMS_SHOWN = 5;

// The schemas are the product's own, and compiling the meta-schema to check them was most of the first request's time.
const ajv = new Ajv({ allErrors: true, meta: false, validateSchema: false, code: { optimize: false } });

function describe({ instancePath, keyword, params, message }: ErrorObject): string {
  const field = instancePath.slice(1).split('/').join('.');
  const member = (name: unknown): string => [field, String(name)].filter(Boolean).join('.');
  if (keyword === 'required') return `${member(params.missingProperty)} is missing`;
  if (keyword === 'additionalProperties') return `${member(params.additionalProperty)} is not known`;
  if (keyword === 'enum') return `${field} must be one of ${(params.allowedValues as string[]).join(', ')}`;
  return `${field || 'the value'} ${message}`;
}

function locate({ instancePath, params }: ErrorObject): (string | number)[] {
  const steps = instancePath
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  return 'additionalProperty' in params ? [...steps, String(params.additionalProperty)] : steps;
}

/** What is wrong with a value, and where. Ajv compiles each schema once, on first use. */
export function listProblems(schema: object, value: unknown): { at: (string | number)[]; text: string }[] {
  if (isTooDeep(value)) return [{ at: [], text: TOO_DEEP }];
  const validate = ajv.compile(schema);
  const errors = validate(value) ? [] : (validate.errors ?? []);
  return errors.slice(0, MAX_PROBLEMS_SHOWN).map((error) => ({ at: locate(error), text: describe(error) }));
}

/** The same in one sentence; null if the value fits. */
export function findProblems(schema: object, value: unknown): string | null {
  return (
    listProblems(schema, value)
      .map(({ text }) => text)
      .join('; ') || null
  );
}

export function invalid(message: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', message, { detail });
}
