import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { maskData } from '../../main/assets/masking';
import { Redactor } from '../../main/gate/redact';

test('keys and tokens are masked, and placeholder keys are not', () => {
  const token = `ghp_${'a'.repeat(36)}`;
  const redactor = new Redactor();
  for (const key of ['long-model-key-1', 'none', null]) redactor.remember(key);
  expect(redactor.redact(`none long-model-key-1 b ${token}`)).toBe('none [redacted] b [redacted]');
});

test('a value is masked in any case, inside JSON and URLs, and where a worker has cut it', () => {
  const redactor = new Redactor();
  const [odd, long] = ['pä"ss/w(rd', 'Zq81-long-Hx72-value-Kd93'];
  redactor.rememberValues([odd, long, long.slice(0, 14)]);
  const text = [odd.toUpperCase(), JSON.stringify(odd), encodeURIComponent(odd), long].join(' ');
  expect(redactor.redact(text)).toBe('[redacted] "[redacted]" [redacted] [redacted]');
  expect(redactor.redact(`a ${long.slice(0, 11)}…[line cut short]`)).toBe('a [redacted]…[line cut short]');
  expect(redactor.redact(`a\n[… 9 characters left out …]\n${long.slice(9)} b`)).toMatch(/\]\n\[redacted\] b$/);
});

test('a private key is masked however it is quoted, and code that names its header is not', () => {
  const redact = (text: string) => new Redactor().redact(text);
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const pem = String(key).trim();
  expect(redact(`a ${pem} b`)).toBe('a [redacted] b');
  expect(redact(JSON.stringify(pem))).toBe('"[redacted]"');
  expect(redact(pem.replace(/^/gm, '12\t+'))).toBe('12\t+[redacted]');
  expect(redact(pem.split('\n').slice(0, 3).join('\r\n'))).toBe('[redacted]');
  const code = "text.replace('-----BEGIN PRIVATE KEY-----', '').replace('-----END PRIVATE KEY-----', '')";
  expect(redact(code)).toBe(code);
  expect(redact(`\u001b[32mnpm_${'a1'.repeat(18)}`)).toBe('\u001b[32m[redacted]');
});

test("past its bound the redactor forgets the oldest values, and never a model's key", () => {
  const redactor = new Redactor();
  redactor.remember('long-model-key-1');
  const values = Array.from({ length: 60 }, () => randomBytes(2000).toString('hex'));
  redactor.rememberValues(values);
  expect(redactor.redact(`long-model-key-1 ${values.at(-1)} ${values[0]}`)).toBe(`[redacted] [redacted] ${values[0]}`);
});

test('a long document is masked in slices, with turns for others between them, and no secret slips through a seam', async () => {
  const redactor = new Redactor();
  redactor.remember('correct-horse-battery');
  const text = `correct-horse-battery 你好 ghp_${'a'.repeat(36)} `.repeat(10_000);
  const whole = redactor.redact(text);
  const find = vi.spyOn(redactor, 'find');
  const slicesByTurn = new Set<number>();
  let counting = setImmediate(function count() {
    slicesByTurn.add(find.mock.calls.length);
    counting = setImmediate(count);
  });
  const masked = await maskData(redactor, { type: 'note', parts: [{ text }], count: 1, error: null });
  clearImmediate(counting);
  expect(masked).toEqual({ type: 'note', parts: [{ text: whole }], count: 1, error: null });
  expect(Math.max(...find.mock.calls.map(([slice]) => slice.length))).toBeLessThan(100_000);
  expect(slicesByTurn.size).toBeGreaterThanOrEqual(find.mock.calls.length);
});
