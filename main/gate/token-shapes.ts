const tokens = [
  /gh[pousr]_\w{36,}|github_pat_\w{60,}|glpat-[\w-]{20,}/,
  /(?:AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{35}/,
  /xox[abeprs]-[\w-]{20,}|[sr]k_(?:live|test)_\w{20,}|SG\.[\w-]{22}\.[\w-]{43}/,
  /sk-(?:proj|ant|svcacct|or)-[\w-]{40,}|sk-[A-Za-z0-9]{32,}|hf_[A-Za-z]{34,}/,
  /fpt_[0-9a-f]{12}_[0-9a-f]{64}|npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,}/,
  /(?<![\w-]-)eyJ[\w-]{10,500}\.eyJ[\w-]{10,8000}\.[\w-]{20,}/,
];

/** A colour's escape sequence, and a line break as JSON writes it, end in a letter. */
const tokenStart = String.raw`(?:\b|(?<=\dm|\\n))`;

// A key's lines can come numbered, as a diff or as a string, and without their end. Code that only names the header stays.
const header = '-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const footer = '-----END [A-Z0-9 ]{1,50}-----';
const gap = '(?:(?!-----)[^]){0,120}?';
const privateKey = String.raw`${header}(?:(?:${gap}[A-Za-z0-9+/=]{40,}){1,400}(?:${gap}${footer})?|[\w+/=\s\\]{8,400}${footer})`;

/** Text that is nothing but a credential, whoever it belongs to. */
export const tokenShapes = new RegExp(
  `${tokenStart}(?:${tokens.map(({ source }) => source).join('|')})|${privateKey}`,
  'g',
);
