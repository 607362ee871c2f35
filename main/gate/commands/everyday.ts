import {
  afterOptions,
  always,
  type ArgsTest,
  both,
  type CommandRule,
  either,
  has,
  lacks,
  onlyOperands,
  onlyOptions,
  operands,
  rule,
  starts,
} from './rule';

const git = (test: ArgsTest): ArgsTest => afterOptions('--no-pager -P --no-optional-locks', '-C', test);
const GIT_READ_OPTIONS =
  String.raw`-[a-zA-NP-Z\d]+ -[nULMC][\d,]+%? -[SG].* --(stat|shortstat|numstat|name-only|name-status
  |oneline|short|porcelain|branch|cached|staged|graph|decorate|all|patch|no-patch|follow|reverse|check|summary|others
  |exclude-standard|modified|deleted|ignored|untracked-files|show-toplevel|abbrev-ref|verify|no-color|color|format|pretty
  |since|until|author|grep|max-count|unified|date|diff-filter|word-diff|no-merges|first-parent|tags|line-number
  |ignore-case|count|quiet|exit-code|always)(=.*)?`.replace(/\n\s*/g, '');

const FIND_OPTIONS = `-(i?name|i?path|i?regex|type|maxdepth|mindepth|size|empty|newer|mtime|mmin|not|a|o|and|or|prune|print0?)
  -\\d+[a-zA-Z]?`;

/** They change nothing, and start no other program. Their operands are judged as paths that are read. */
const reads: CommandRule[] = [
  rule(
    'read',
    'git',
    git(
      both(
        starts('status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog merge-base'),
        onlyOptions(GIT_READ_OPTIONS),
      ),
    ),
    'git status --short',
    'git --no-pager log -p -3',
  ),
  rule(
    'read',
    'git',
    git(
      both(
        onlyOperands('branch tag'),
        (args) => operands(args).length === 1,
        onlyOptions('-[arvl]+ --(show-current|list|all)'),
      ),
    ),
    'git branch -a',
  ),
  rule(
    'read',
    'ls cat head nl stat du cmp pwd echo which basename dirname realpath true',
    onlyOptions(String.raw`-[a-zA-Z\d]+`),
    'ls -la src',
  ),
  rule('read', 'tail wc diff cut', onlyOptions(String.raw`-[a-eg-zA-EG-Z\d]+ -f[\d,-]+`), 'tail -n 20 out.log'),
  rule(
    'read',
    '[ef]?grep',
    onlyOptions(
      String.raw`-[abce-zA-CE-QS-Z\d]+ --(include|exclude|exclude-dir|color)=.* --(line-number|ignore-case|recursive)`,
    ),
    'grep -rn TODO src',
  ),
  rule(
    'read',
    'rg',
    onlyOptions(
      String.raw`-[a-ty-yvwxA-CFHIM-T\d]+ --(glob|type|files|files-with-matches|count|line-number|ignore-case|fixed-strings|context|max-count|no-heading)(=.*)?`,
    ),
    'rg -n --glob=*.ts TODO',
  ),
  rule('read', 'find', onlyOptions(FIND_OPTIONS), 'find src -name *.ts -type f'),
  rule('read', 'sed', both(starts('-n', String.raw`(\d+|\$)(,(\d+|\$))?p`), onlyOptions('-n')), 'sed -n 1,20p a.txt'),
  rule('read', 'sort', onlyOptions(String.raw`-[bdfghnruV]+ -k[\d,.nr]*`), 'sort -u names.txt'),
  rule('read', 'tree', onlyOptions('-[adfFL]+'), 'tree -L 2'),
  rule(
    'read',
    String.raw`node npm pnpm yarn bun python[\d.]* pip[\d.]* cargo rustc java mvn git gcc make`,
    (args) => args.length === 1 && args[0] === '--version',
    'node --version',
  ),
  rule('read', 'go', (args) => args.join() === 'version', 'go version'),
];

const SCRIPT_RUNNERS = 'npm pnpm yarn bun';
const script = (names: string): ArgsTest =>
  both(
    afterOptions(
      '-s --silent -r --recursive -ws --workspaces --if-present',
      '-w --workspace -F --filter',
      either(starts(names), starts('run run-script', names), starts('workspace', '.+', names)),
    ),
    lacks('--(script-shell|node-options|prefix|dir|cwd|config|userconfig|shell).* -C'),
    lacks('.*:(deploy|publish|release|migrate|push)(:.*)?'),
  );

const cargo = (test: ArgsTest): ArgsTest =>
  both(
    afterOptions(String.raw`\+[\w.-]+ -q --quiet --offline --locked --frozen`, '--color', test),
    lacks('--config.* -Z.*'),
  );
const go = (test: ArgsTest): ArgsTest => both(test, lacks('--?(exec|toolexec|vettool|overlay|ldflags|o)(=.*)? .*@.*'));
const maven = (goals: string): ArgsTest =>
  both(onlyOptions('-[qBoeX] -ntp -am -pl -D.+ -P.+ --(quiet|batch-mode|offline)'), (args) =>
    onlyOperands(goals)(args.filter((_, index) => args[index - 1] !== '-pl')),
  );
const gradle = (tasks: string): ArgsTest =>
  both(onlyOptions('-q --(quiet|offline|no-daemon|tests|info|stacktrace|console=plain)'), (args) =>
    onlyOperands(`([\\w-]*:)*(${tasks})`)(args.filter((_, index) => args[index - 1] !== '--tests')),
  );
const makeOptions = onlyOptions(String.raw`-[sk] -j\d*`);
const checkScript = script('(t|test|lint|typecheck|type-check|check)(:.+)?');
/** Without "-w", which names a workspace to a script runner. */
const REWRITING_OPTIONS = '--fix.* --write -u --update.* --apply.*';
const rewrites = has(`${REWRITING_OPTIONS} -w`);

/** They run the project's own code, which the sandbox confines. Those that rewrite files come first. */
const projectWork: CommandRule[] = [
  rule('format', 'eslint stylelint biome oxlint ruff prettier golangci-lint vitest jest', rewrites, 'eslint --fix .'),
  rule('check', 'prettier black isort rustfmt', has('--check -c --check-only --diff'), 'prettier --check .'),
  rule('format', 'black isort rustfmt gofmt goimports clang-format prettier', always, 'black .'),
  rule('format', 'ruff', starts('format'), 'ruff format'),
  rule('format', 'pytest playwright', has('--snapshot-update --update-snapshots.*'), 'pytest --snapshot-update'),
  rule('format', 'go', go(both(starts('test'), has('--?update'))), 'go test ./... -update'),
  rule(
    'check',
    'vitest jest mocha ava eslint stylelint oxlint pytest mypy pyright flake8 pylint unittest rspec phpunit ctest staticcheck',
    lacks('--basetemp.* --install-types --init'),
    'pytest -q tests/test_a.py',
    'vitest run',
  ),
  rule('check', 'ruff biome golangci-lint playwright dotnet deno swift', starts('check lint test'), 'ruff check .'),
  rule('check', 'golangci-lint', starts('run'), 'golangci-lint run'),
  rule('check', 'tsc vue-tsc', has('--noEmit'), 'tsc --noEmit'),
  rule('check', 'node tsx', both(starts('--test --check'), onlyOptions('--test.* --check')), 'node --test'),
  rule('format', SCRIPT_RUNNERS, script('(format|fmt|fix|lint:fix)(:.+)?'), 'npm run format'),
  rule('format', SCRIPT_RUNNERS, both(checkScript, has(REWRITING_OPTIONS)), 'npm run lint -- --fix'),
  rule('check', SCRIPT_RUNNERS, checkScript, 'npm test -- add', 'pnpm -r lint'),
  rule('build', SCRIPT_RUNNERS, script('(build|compile|generate|codegen|gen)(:.+)?'), 'yarn build'),
  rule(
    'format',
    'cargo',
    cargo(either(both(starts('fmt'), lacks('--check')), starts('fix'), both(starts('clippy'), rewrites))),
    'cargo fmt',
  ),
  rule('check', 'cargo', cargo(starts('test nextest check clippy fmt')), 'cargo test --workspace'),
  rule('build', 'cargo', cargo(starts('build doc')), 'cargo build --release'),
  rule('check', 'go', go(starts('test vet')), 'go test ./...'),
  rule('build', 'go', go(starts('build generate fmt')), 'go generate ./...'),
  rule('check', 'mvnw?', maven('test verify clean checkstyle:check spotless:check'), 'mvn -q test -pl core'),
  rule('build', 'mvnw?', maven('test compile test-compile package clean spotless:apply'), 'mvn package'),
  rule('check', 'gradlew?', gradle('test|check|lint'), './gradlew :app:test --tests Cart'),
  rule('build', 'gradlew?', gradle('test|build|assemble|classes|clean|spotlessApply'), 'gradle build'),
  rule('check', 'make', both(makeOptions, onlyOperands('test check lint')), 'make test'),
  rule(
    'build',
    'make',
    both(
      makeOptions,
      either((args) => operands(args).length === 0, onlyOperands('all build fmt format generate test')),
    ),
    'make -j4',
  ),
  rule('build', 'tsc vue-tsc protoc', always, 'tsc -p .'),
  rule('build', 'vite next dotnet swift prisma buf sqlc cmake', starts('build --build generate'), 'prisma generate'),
  rule('build', 'mkdir', onlyOptions('-p'), 'mkdir -p out'),
];

export const everydayRules: CommandRule[] = [...reads, ...projectWork];
