import { pathToFileURL } from 'node:url';
import { app, net, protocol, session, shell } from 'electron';
import { distPath } from '@shared/node/installation';
import { pageHeaders } from '../page-headers';
import { APP_SCHEME, appFile, isAppBlob, isAppUrl, isPermitted, isWebLink } from './addresses';

function openInBrowser(url: string): void {
  // With no browser to open it there is nothing more to try.
  if (isWebLink(url)) shell.openExternal(url).catch(() => {});
}

/** Must run before the app is ready. */
export function confinePages(): void {
  // Where Linux forbids user namespaces, an AppImage starts with this switch, and no page could start in a sandbox.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();
  // Chromium has services of its own that call out, and the page needs no network. Workers use Node's resolver.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  // A standard, secure scheme gives the page an origin of its own, which modules, workers and storage need.
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      // The page may reload itself.
      if (event.isMainFrame && isAppUrl(event.url) && new URL(event.url).pathname === '/') return;
      event.preventDefault();
      if (event.isMainFrame) openInBrowser(event.url);
    });
    contents.setWindowOpenHandler(({ url }) => {
      openInBrowser(url);
      return { action: 'deny' };
    });
  });
}

async function serveFile({ url }: Request): Promise<Response> {
  const file = appFile(url, distPath('renderer'));
  const found = file && (await net.fetch(pathToFileURL(file).href).catch(() => null));
  if (!found) return new Response(null, { status: 404, headers: pageHeaders });
  const contentType = found.headers.get('content-type') ?? 'application/octet-stream';
  return new Response(found.body, { headers: { ...pageHeaders, 'content-type': contentType } });
}

/** Must run once the app is ready. */
export function servePages(): void {
  protocol.handle(APP_SCHEME, serveFile);
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, decide, { requestingUrl }) =>
    decide(isPermitted(permission, requestingUrl)),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission, origin) => isPermitted(permission, origin));
  // A download that is let through has no path yet, so Electron asks the user where to save it.
  defaultSession.on('will-download', (event, item) => {
    if (!isAppBlob(item.getURL())) event.preventDefault();
  });
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
}
