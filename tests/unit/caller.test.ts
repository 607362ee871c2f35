import path from 'node:path';
import { callerFromEnvironment } from '@shared/node/caller';
import { brokerEnvironment, commandEnvironment } from '@shared/node/command-environment';
import { installRoot } from '@shared/node/installation';
import { expect, test } from 'vitest';

test('identity and model come from the variables, without stray line ends', () => {
  const caller = callerFromEnvironment({
    FORGEPILOT_TENANT: 'acme\r',
    FORGEPILOT_USER: 'ada',
    FORGEPILOT_ROLE: 'Viewer',
    FORGEPILOT_MODEL: 'small',
    FORGEPILOT_API_KEY: 'key\n',
    FORGEPILOT_BASE_URL: '',
    FORGEPILOT_OFFLINE: '1',
    https_proxy: 'http://lower.test',
    HTTPS_PROXY: 'http://upper.test',
  });
  expect(caller).toMatchObject({
    identity: { tenant: 'acme', user: 'ada', role: 'viewer' },
    model: { name: 'small', apiKey: 'key', baseUrl: undefined },
    offline: true,
    proxy: { https: 'http://lower.test' },
  });
  expect(callerFromEnvironment({})).toMatchObject({ identity: { tenant: 'default', role: 'admin' }, offline: false });
});

test.each(['FORGEPILOT_ROLE', 'FORGEPILOT_OFFLINE'])('a misspelt %s is refused, not taken for the default', (name) => {
  expect(() => callerFromEnvironment({ [name]: 'sure' })).toThrow(`${name} cannot be "sure".`);
});

test('commands get what toolchains need and no secrets', () => {
  const needed = {
    HOME: '/home/ada@example.com',
    LC_ALL: 'C',
    CARGO_HOME: '/cargo',
    SSL_CERT_FILE: '/ca.pem',
    GIT_CONFIG_GLOBAL: '/gitconfig',
    SystemRoot: 'C:\\Windows',
    http_proxy: 'http://proxy.test:3128',
  };
  const withheld = {
    FORGEPILOT_API_KEY: 'key',
    CARGO_REGISTRY_TOKEN: 'token',
    SSH_AUTH_SOCK: '/agent',
    GIT_DIR: '/elsewhere',
    NODE_OPTIONS: '--inspect',
    npm_config_prefix: '/npm',
    HTTPS_PROXY: 'http://ada:secret@proxy.test',
    ALL_PROXY: 'ada:secret@proxy.test:1080',
    GOPROXY: 'direct,https://token@modules.test',
  };
  expect(commandEnvironment({ ...needed, ...withheld })).toEqual(needed);
});

test("PATH loses npm's entries, ours and relative ones, and keeps the user's", () => {
  const fromNpm = ['/src/app/node_modules/.bin', '/node_modules/.bin', '/usr/lib/npm/lib/node-gyp-bin'];
  const users = ['/home/ada/tools/node_modules/.bin', '/usr/bin'];
  const PATH = [...fromNpm, path.join(installRoot, '.runtime/node/bin'), '.', '', ...users].join(path.delimiter);
  expect(commandEnvironment({ PATH }).PATH).toBe(users.join(path.delimiter));
});

test("the broker keeps the way to the keychain, and nothing of one caller's model", () => {
  const bus = { DBUS_SESSION_BUS_ADDRESS: 'unix:path=/bus' };
  expect(brokerEnvironment({ ...bus, FORGEPILOT_API_KEY: 'key', HTTP_PROXY: 'http://proxy.test' })).toEqual({
    ...bus,
    NODE_COMPILE_CACHE: expect.any(String),
  });
});
