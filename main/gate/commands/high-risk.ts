import { always, both, type CommandRule, either, has, operands, rule, starts } from './rule';

const PACKAGE_MANAGERS = String.raw`npm pnpm yarn bun deno corepack pip[\d.]* uv poetry pdm pipenv conda (micro)?mamba cargo
  rustup go gem bundler? composer dotnet nuget mvnw? gradlew? make playwright`;
const TASK_RUNNERS = String.raw`npm pnpm yarn bun make just task mvnw? gradlew? cargo poetry uv gem dotnet python[\d.]* rails rake
  php django-admin`;

/**
 * They come after the everyday rules, and match a word in any place: an option that we do not know may take a value, and
 * so hide which word is the subcommand.
 */
export const highRiskRules: CommandRule[] = [
  rule(
    'gitNetwork',
    'git',
    has('push pull fetch clone ls-remote submodule lfs send-email'),
    'git push',
    'git -C a fetch',
  ),
  // A worktree shares its branches, stashes and remotes with the user's checkout.
  rule('gitWrite', 'git', always, 'git reset --hard', 'git -c core.pager=x log'),
  rule('delete', 'rm rmdir del erase rd unlink shred truncate rimraf trash', always, 'rm -rf build'),
  rule('delete', 'find', has('-delete'), 'find . -delete'),
  rule('container', 'docker docker-compose podman podman-compose nerdctl buildah', always, 'docker compose up'),
  rule(
    'systemPackages',
    'apt apt-get aptitude dpkg dnf yum rpm zypper apk pacman emerge brew port snap flatpak nix nix-env winget choco scoop',
    always,
    'apt-get install jq',
  ),
  rule(
    'database',
    `psql pg_restore dropdb createdb mysql mysqladmin mariadb sqlite3 mongo mongosh mongorestore redis-cli sqlcmd alembic flyway
      liquibase prisma knex sequelize(-cli)? typeorm drizzle-kit diesel sqlx goose dbmate migrate`,
    always,
    'prisma migrate deploy',
  ),
  rule(
    'database',
    TASK_RUNNERS,
    has(
      '([^-].*[:_-])?(migrate|migrations?|seed|flush|loaddata|database)([:_-].*)? db[:_-].* (flyway|liquibase).* --migrate',
    ),
    'python manage.py migrate',
    'npm run db:reset',
  ),
  rule(
    'publish',
    TASK_RUNNERS,
    has('([^-].*[:_-])?(publish|unpublish|deploy|release|upload|push)([:_A-Z-].*)? --(publish|deploy|upload|push)'),
    'npm publish',
  ),
  rule(
    'publish',
    'twine kubectl helm terraform tofu pulumi ansible.* aws gcloud az vercel netlify fly flyctl heroku wrangler firebase',
    always,
    'terraform apply',
  ),
  rule('network', 'npm pnpm yarn', starts('view info search outdated login adduser whoami'), 'npm view left-pad'),
  rule(
    'install',
    PACKAGE_MANAGERS,
    has(`i in ins inst install isntall it cit install-.* ci clean-install add get update up upgrade uninstall un remove rm sync
      lock fetch download tidy vendor restore require dlx x create init link rebuild dedupe audit tool dependency:.* --with.*`),
    'npm --prefix web install',
    'go mod tidy',
  ),
  rule('install', 'yarn bundle', (args) => operands(args).length === 0, 'yarn --frozen-lockfile'),
  rule('install', 'go', has('.+@.+'), 'go run example.com/tool@latest'),
  rule('install', 'npx pnpx bunx uvx pipx', always, 'npx -y cowsay'),
  rule('install', 'npm', has('exec'), 'npm exec --yes cowsay'),
  rule(
    'network',
    'curl wget aria2c https? ssh scp sftp rsync ftp telnet nc ncat netcat socat ping dig nslookup nmap gh glab',
    always,
    'curl https://example.com',
  ),
  rule('signal', 'kill pkill killall taskkill', always, 'pkill node'),
  rule('hiddenCommand', 'rg', has('--pre.* --hostname-bin.*'), 'rg --pre ./run x'),
  rule('hiddenCommand', 'sort', has('--co.*'), 'sort --compress-prog=./run a'),
  rule('hiddenCommand', 'tar', has('--(to-c|checkpoint-a|use-c).* -I.*'), 'tar xf a --to-command=./run'),
  rule('hiddenCommand', 'find', has('-(exec|ok)(dir)?'), 'find . -exec ./run {} +'),
  rule(
    'hiddenCommand',
    '[gm]?awk',
    either(has(String.raw`.*system\s*\(.*`), both(has(String.raw`.*\|.*`), has('.*getline.*'))),
    `awk 'BEGIN { system("id") }'`,
  ),
];
