import path from 'node:path';
import { installRoot } from './installation';

// Names, never prefixes such as CARGO_ or GIT_: those families hold tokens too.
const allowedByPurpose = {
  user: 'HOME USER LOGNAME SHELL TZ LANG LANGUAGE TMPDIR TEMP TMP',
  folders: 'XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CONFIG_DIRS XDG_DATA_DIRS',
  windows: `USERPROFILE USERNAME HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA ALLUSERSPROFILE PROGRAMFILES
    PROGRAMFILES(X86) PROGRAMW6432 COMMONPROGRAMFILES COMMONPROGRAMFILES(X86) SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC
    PATHEXT OS NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE PSMODULEPATH INCLUDE LIB LIBPATH VCINSTALLDIR VSINSTALLDIR`,
  git: 'GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM GIT_EXEC_PATH',
  certificates: `SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
    GIT_SSL_CAINFO PIP_CERT CARGO_HTTP_CAINFO NIX_SSL_CERT_FILE`,
  proxies: 'HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY',
  javascript: 'NVM_DIR FNM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME COREPACK_NPM_REGISTRY BUN_INSTALL DENO_DIR',
  python: 'VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION PIP_INDEX_URL UV_CACHE_DIR UV_PYTHON_INSTALL_DIR',
  rust: 'CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS',
  go: 'GOROOT GOPATH GOBIN GOCACHE GOMODCACHE GOFLAGS GOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOTOOLCHAIN CGO_ENABLED',
  java: 'JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME GRADLE_USER_HOME ANDROID_HOME SDKMAN_DIR',
  native: `CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH
    SDKROOT DEVELOPER_DIR`,
  others: 'DOTNET_ROOT GEM_HOME GEM_PATH RBENV_ROOT ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR',
};
const allowedNames = new Set(Object.values(allowedByPurpose).flatMap((names) => names.split(/\s+/)));

/** `C:\Users\ada@work` is a folder, although it reads like `user:password@host`. */
const holdsUrlCredentials = (value: string): boolean => /(^(?![a-z]:\\)[^/@\s]*:|:\/\/)[^/@\s]*@/i.test(value);

function isAllowed(name: string, value: string): boolean {
  return (allowedNames.has(name.toUpperCase()) || /^LC_[A-Z]+$/.test(name)) && !holdsUrlCredentials(value);
}

/** The user's own `PATH`: without what npm and the bootstrap put in front of it in order to run ForgePilot. */
export function userPath(searchPath: string, paths = path): string {
  // Windows lets an entry stand in quotes.
  const entries = (paths.sep === '\\' ? searchPath.replaceAll('"', '') : searchPath).split(paths.delimiter);
  // npm adds the `node_modules/.bin` of the package and of each folder above it, and then this one.
  const lastFromNpm = entries.findLastIndex((entry) => paths.basename(entry) === 'node-gyp-bin');
  const isFromNpm = (entry: string, index: number): boolean =>
    index <= lastFromNpm && /[\\/](node_modules[\\/]\.bin|node-gyp-bin)$/.test(entry);
  const isOurs = (entry: string): boolean =>
    ['.runtime', 'node_modules'].some((folder) =>
      path.join(entry, path.sep).startsWith(path.join(installRoot, folder, path.sep)),
    );
  // A relative entry would let an untrusted project supply its own `git`.
  return entries
    .filter((entry, index) => paths.isAbsolute(entry) && !isFromNpm(entry, index) && !isOurs(entry))
    .join(paths.delimiter);
}

/** What git and a project's commands need of an environment, and no secrets. */
export function commandEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  const allowed: Record<string, string> = {};
  for (const [name, value = ''] of Object.entries(env)) {
    // Windows spells it `Path`.
    if (name === 'PATH' || (process.platform === 'win32' && name.toUpperCase() === 'PATH')) {
      allowed.PATH = userPath(value);
    } else if (isAllowed(name, value)) allowed[name] = value;
  }
  return allowed;
}

/** What a project's grant can add to that. ForgePilot's own variables, the model's key among them, it cannot. */
export function grantableVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const entries = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return Object.fromEntries(
    entries.filter(([name, value]) => !/^(FORGEPILOT_.*|PATH)$/i.test(name) && !isAllowed(name, value)),
  );
}

/** For the broker and its workers, which outlive the command that started them and serve other callers. */
export function brokerEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.entries(commandEnvironment(env)).filter(([name]) => !/_proxy$/i.test(name));
  // The keychain on Linux is reached over the session bus.
  const sessionBus = Object.entries(env).filter(([name]) => /^(DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/.test(name));
  // Each task starts workers, and this spares them compiling the same code again. Node goes without if it cannot write.
  const compileCache = path.join(installRoot, '.runtime', 'compile-cache');
  return { ...Object.fromEntries([...inherited, ...sessionBus]), NODE_COMPILE_CACHE: compileCache };
}
