import { builtInPolicy } from '@shared/domain/policy';
import { abilities } from '@shared/domain/vocabulary';
import { expect, test } from 'vitest';
import { parseFragment, tighten } from '../../main/policy/fragment';

test('a layer tightens, and whatever would loosen has no effect', () => {
  const first = {
    denyShell: ['docker'],
    tenantDailyBudgetUsd: 2,
    roles: { admin: { allow: ['read'], maxCostUsd: 3 } },
  };
  const generous = { allow: abilities, maxCostUsd: null };
  const second = {
    denyShell: [],
    tenantDailyBudgetUsd: 9,
    roles: { admin: generous, viewer: { ...generous, maxCostUsd: 7 } },
  };
  const layers = [first, second].map((layer) => parseFragment('p', JSON.stringify(layer)));
  expect(layers.reduce(tighten, builtInPolicy)).toEqual({
    ...builtInPolicy,
    ...first,
    roles: { ...builtInPolicy.roles, ...first.roles },
  });
});

test('comments, trailing commas and CRLF are read', () => {
  expect(parseFragment('p', '// Ours\r\n{"denyPaths": ["hr/",],}\r\n')).toEqual({ denyPaths: ['hr/'] });
});

test.each([
  ['', /line 1: it is not JSON/],
  ['[]', /line 1: the value must be object/],
  ['{\n"denyShell": ["a"\n"b"]}', /line 3: it is not JSON/],
  ['{\n\n"denyshell": []}', /line 3: denyshell is not known/],
  ['{"roles": {\n"admin": {"allow": [\n"all"]}}}', /line 3: roles.admin.allow.0 must be one of/],
  ['{\n"tenantDailyBudgetUsd": "5"}', /line 2: tenantDailyBudgetUsd must be number/],
  ['{"denyShell": [\n"rm",\n"git *"]}', /line 3: "git \*" is not a program/],
  ['{"denyPaths": [\n"!hr/"]}', /line 2: "!hr\/" is not a pattern/],
  ['{"denyPaths": ["./hr"]}', /line 1: ".\/hr" is not a pattern/],
  ['{"denyPaths": ["*.{csv,sql}"]}', /line 1: .* is not a pattern/],
  ['{"denyShell": ["rm"],\n"denyShell": []}', /line 2: denyShell is given twice/],
])('%j is refused with its line', (text, message) => {
  expect(() => parseFragment('p', text)).toThrow(message);
});
