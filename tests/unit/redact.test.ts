import { expect, test } from 'vitest';
import { Redactor } from '../../main/gate/redact';

test('keys and tokens are masked, and placeholder keys are not', () => {
  const token = `ghp_${'a'.repeat(36)}`;
  const redactor = new Redactor();
  for (const key of ['long-model-key-1', 'none', null]) redactor.remember(key);
  expect(redactor.redact(`none long-model-key-1 b ${token}`)).toBe('none [redacted] b [redacted]');
});
