import { decodeProjectFile } from '@shared/domain/project-file';
import { expect, test } from 'vitest';
import { parseProjectFile } from '../../main/projects/project-file';
import { widens } from '../../main/projects/widening';

test('a file is read as editors save it', () => {
  const bytes = Buffer.from('\uFEFF// Ours\r\n{\r\n  "checks": ["npm test",],\r\n}\r\n');
  expect(parseProjectFile(decodeProjectFile(bytes))).toEqual({ checks: ['npm test'] });
  expect(() => decodeProjectFile(Buffer.from('\uFEFF{}', 'utf16le'))).toThrow('not UTF-8');
  expect(() => decodeProjectFile(Buffer.alloc(60_001, ' '))).toThrow('at most');
});

test.each([
  ['{\n"trust": "commands"}', 'trust is not known, in line 2'],
  ['{"grantedVariables": ["TOKEN"]}', 'grantedVariables is not known'],
  ['{"network": "off", "network": "ask"}', 'given twice'],
  ['{"version": 2}', 'version must be <= 1'],
  ['{"approval": "never"}', 'approval must be one of'],
])('%j is refused with its cause', (text, cause) => {
  expect(() => parseProjectFile(text)).toThrow(cause);
});

test.each([
  ['approval', 'default', 'strict', false],
  ['approval', 'strict', 'default', true],
  ['sandbox', 'workspace-write', 'read-only', false],
  ['sandbox', 'container', 'workspace-write', true],
  ['sandbox', 'workspace-write', 'full-access', true],
  ['isolation', 'worktree', 'in-place', true],
  ['setupCommand', '', 'make', true],
  ['network', 'ask', 'off', false],
  ['readablePaths', [], ['src/'], false],
  ['readablePaths', ['src/'], [], true],
  ['readablePaths', ['src/', '!src/private/'], ['src/'], true],
  ['writablePaths', ['src/', 'docs/'], ['src/'], false],
  ['forbiddenPaths', ['hr/'], ['hr/', 'pay/'], false],
  ['forbiddenPaths', ['*.csv'], ['*.csv', '!pay.csv'], true],
  ['sensitivePaths', ['*.private'], [], true],
  ['allowedDomains', [], ['example.com'], true],
  ['mcpServersOff', ['files'], [], true],
] as const)('%s from %j to %j widens: %s', (name, from, to, expected) => {
  expect(widens(name, from, to, 'balanced')).toBe(expected);
});
