// What each kind of secret looks like. Some go into an address, where no other character may get.
import type { ChannelKind } from '@shared/domain/notify-terms';
import { ForgeError } from '@shared/errors';

export type SecretUse = ChannelKind | 'aesKey';

const signing: [RegExp, string] = [/^.{16,}$/, 'A signing secret is one line of at least 16 characters.'];
const forms: Record<SecretUse, [form: RegExp, hint: string]> = {
  webhook: signing,
  inbound: signing,
  telegram: [/^\d+:[\w-]{10,}$/, 'Give the token from BotFather, which has digits, a colon and letters.'],
  wecom: [/^[\w-]{12,}$/, "Give the robot's webhook address, or the key at its end."],
  'wecom-inbound': [/^[a-z\d]{3,32}$/i, "Give the application's Token, which has 3 to 32 letters and digits."],
  aesKey: [/^[a-z\d]{43}$/i, "Give the application's EncodingAESKey, which has 43 letters and digits."],
};

export function checkedSecret(use: SecretUse, given: string): string {
  // WeCom shows the key only as a part of the robot's address.
  const secret = (use === 'wecom' && URL.parse(given.trim())?.searchParams.get('key')) || given.trim();
  const [form, detail] = forms[use];
  if (form.test(secret)) return secret;
  throw new ForgeError('INVALID_INPUT', 'The secret has not the form that this channel needs.', { detail });
}
