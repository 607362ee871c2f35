import { isSensitivePath } from '@shared/domain/sensitive-files';
import { expect, onTestFinished, test } from 'vitest';
import { outlineSensitiveFile } from '../../workers/exec/tools/sensitive-outline';
import { findSecretValues } from '../../workers/indexer/secret-values';
import { createProject, type Files } from '../support/project';

const words = (text: string) => text.split(/\s+/);

test('files are sensitive by name, and source and examples are not', () => {
  const sensitive =
    words(`.env a/.ENV.local .envrc .env.example.com tls/a.pem a.KEY id_rsa a/id_ed25519 credentials .npmrc
    secrets.json a/Secrets.prod.yaml secrets.sh secrets.tfvars .ssh .ssh/config .aws/.env.example a/.kube/config`);
  const ordinary = words(`.env.example .env.local.sample .env-template secrets.example.json secrets.yml.dist id_rsa.pub
    credentials.ts secrets.ts secrets.test.py docs/secrets.md secrets/a.js src/env.js key.js .kube/cache config`);
  expect([...sensitive, ...ordinary].filter(isSensitivePath)).toEqual(sensitive);
});

const valuesIn = (files: Files) =>
  findSecretValues({ root: createProject(onTestFinished, files, { git: false }).root, ripgrepPath: '' });

const padded = 'c2VjcmV0IGxpbmUgb2YgYSBrZXkgaW4gYmFzZTY0IQ0=';

test.each<[file: string, content: string | Buffer, secrets: string[], names: string]>([
  [
    '.env',
    '\ufeffexport PASS = "mar mot" # now\r\nEMPTY=\r\n# PASS=badger\r\n',
    ['mar mot', 'badger'],
    'PASS=* EMPTY=',
  ],
  ['.env', "A_TOKEN='ot#ter'\nA_TOKEN=weasel # again\napiKey=", ['ot#ter', 'weasel'], 'A_TOKEN=* A_TOKEN=* apiKey='],
  ['.env', Buffer.from('\ufeffPASS=marmot\r\n', 'utf16le'), ['marmot'], 'PASS=*'],
  ['.env', Buffer.from('\ufeffPASS=marmot\r\n', 'utf16le').swap16(), ['marmot'], 'PASS=*'],
  ['.env', `PEM="-----BEGIN A-----\n${padded}\n-----END A-----"\nB=1`, [padded], 'PEM=* B=*'],
  ['.env', `PEM=-----BEGIN A-----\n${padded}\n`, [padded], 'PEM=*'],
  ['.env', 'DB=postgres://app:p%40ssw0rd@db/app\n', ['p%40ssw0rd', 'p@ssw0rd'], 'DB=*'],
  [
    '.env',
    'HOOK=https://a.test/x/Zq81Hx72Kd93Lm04\nB=plum-otter-4412',
    ['Zq81Hx72Kd93Lm04', 'plum-otter-4412'],
    'HOOK=* B=*',
  ],
  [
    '.npmrc',
    '//a.test/:_authToken=marmot\n@a:registry=https://a.test',
    ['marmot'],
    '//a.test/:_authToken=* @a:registry=*',
  ],
  ['.aws/credentials', '[work]\naws_secret_access_key = mar/mot\n', ['mar/mot'], 'work.aws_secret_access_key=*'],
  [
    'secrets.json',
    '\ufeff// Mine\n{"db":{"password":"mar\\"mot","port":5432,},}',
    ['mar"mot'],
    'db.password=* db.port=*',
  ],
  ['secrets.json', '{\n"password": "marmot",\n"cut', ['marmot'], 'password=*'],
  [
    'secrets.yml',
    'db:\n  secret: >-\n    mar: mot\ntokens:\n- 012345',
    ['mar: mot', '012345'],
    'db.secret=* tokens.0=*',
  ],
  ['secrets.toml', '[db]\npassword = """marmot"""', ['marmot'], 'db.password=*'],
  ['secrets.xml', '<a>\n<password>marmot</password>\n</a>', ['marmot'], ''],
  ['secrets.txt', 'ada:marmot\n', ['ada:marmot'], ''],
])('%s with %j: the secrets are found, and the outline has only names', async (file, content, secrets, names) => {
  const project = createProject(onTestFinished, { [file]: content, '.gitignore': '*' }, { git: false });
  const values = await findSecretValues({ root: project.root, ripgrepPath: '' });
  expect(values).toEqual(expect.arrayContaining(secrets));
  const outline = await outlineSensitiveFile({ absolute: project.path(file), relative: file });
  const listed = outline.split('\n').filter((line) => !line.startsWith('['));
  expect(listed.join(' ').replaceAll('[redacted]', '*')).toBe(names);
});

test('ordinary values are not taken for secrets', async () => {
  const env =
    words(`DEBUG=true PORT=3000 HOST=localhost NODE_ENV=development URL=http://localhost:3000/api/v1 AWS=us-east-1
    SMTP=smtp2.mail.example.com:587 FROM=team1@example.com LOG=/var/log/app1.log SINCE=2024-01-01T10:00:00Z TTL=31536000
    POSTGRES_PASSWORD=postgres DB_USER=shopper DB_PASSWORD=shopper ADMIN_PASSWORD=bakery API_KEY=\${OTHER} TOKEN=xxxxxxxx
    SESSION_DRIVER=database SORT_KEY=created MODEL=llama3.1-70b-instruct`).join('\n');
  const files = { '.env': env, '.env.example': 'MODEL=llama3.1-70b-instruct', 'bakery/app.py': '' };
  expect(await valuesIn(files)).toEqual([]);
});

test('a flood of values cannot crowd out those at the root, and aliases cannot make a file endless', async () => {
  const flood = Array.from({ length: 9000 }, (_, index) => `TOKEN=flood-of-value-${index}`).join('\n');
  const aliases = [...'bcdefghijk'].map((name, at) => `${name}: &${name} [${`*${'abcdefghij'[at]},`.repeat(9)}]`);
  const values = await valuesIn({
    '.a/.env': flood,
    '.env': 'PASS=marmot',
    'secrets.yml': `a: &a x\n${aliases.join('\n')}`,
  });
  expect(values[0]).toBe('marmot');
  expect(values.join('').length).toBeLessThanOrEqual(60_000);
});
