import type { Danger } from '@shared/domain/trust-report';

const download = String.raw`\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring|urlopen)\b`;
const interpreter = String.raw`((ba|da|z|k)?sh|python[\d.]*|node|ruby|perl|php|pwsh|powershell|iex|invoke-expression)\b`;

/** Hints for a person, and no defence: a script can always hide what it does. Every gap is bounded, for speed. */
const signs: [Danger, RegExp][] = [
  [
    'downloadAndRun',
    new RegExp(String.raw`${download}.{0,500}(?<!\|)\| ?(sudo (-\w+ )?)?(\S{0,20}/)?${interpreter}`, 'i'),
  ],
  ['downloadAndRun', new RegExp(String.raw`${download}.{0,500}(&&|;) ?(chmod \+x|(ba|z)?sh |\./)`, 'i')],
  [
    'downloadAndRun',
    new RegExp(String.raw`\b(${interpreter}|eval|exec|source)[^|;&]{0,20}[(\x60].{0,60}${download}`, 'i'),
  ],
  ['privilege', /(?<![\w-])(sudo|doas|pkexec|runas)(?![\w.-])/i],
  ['credentials', /[/\\]\.(ssh|aws|gnupg|kube|netrc)\b|\bid_(rsa|ed25519)\b|\/etc\/shadow|(~|HOME\}?)\/\.npmrc/],
  [
    'encoded',
    /\bbase64 (-d|-D|--decode)\b.{0,200}\||\b(eval|exec)\b.{0,80}(base64|atob|b64decode)|\s-enc(odedcommand)?\s/i,
  ],
  [
    'system',
    /\b(mkfs[.\w]*|shutdown|reboot|crontab|systemctl|launchctl|iptables) |\bdd .{0,100}of=\/dev\/|\/dev\/tcp\//,
  ],
  ['system', />>? ?"?(\/etc\/|(~|\$\{?HOME\}?)\/\.(bashrc|zshrc|(bash_)?profile))/],
  ['forcePush', /\bgit push\b[^;&|]{0,200} (-f\b|--force|--mirror)/],
  [
    'recursiveDelete',
    /\brm (-[\w-]{1,20} ){0,4}(-[a-z]{0,4}r[a-z]{0,4}|--recursive)\b|\b(rmdir|rd|del) (\/\w ){0,2}\/s\b/i,
  ],
  ['recursiveDelete', /\bremove-item\b.{0,200}-recurse/i],
];

/** The command's white space must be single spaces. */
export function findDangers(command: string): Danger[] {
  return [...new Set(signs.filter(([, sign]) => sign.test(command)).map(([danger]) => danger))];
}
