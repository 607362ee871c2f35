import { parseSignIn } from '@shared/api/web-address';
import { createRouter, createWebHashHistory, type Router, type RouteRecordRaw, START_LOCATION } from 'vue-router';
import { useConnection } from './features/connection/store';
import { useLayout } from './features/shell/layout';
import { screens } from './features/shell/screens';

import PanelledPage from './features/workbench/PanelledPage.vue';
import { useStored } from './ui/stored';

const routes = screens.map(({ path, page: component, props, hasPanel }): RouteRecordRaw => {
  const route = { path, component, props: props ?? true };
  return hasPanel ? { path, component: PanelledPage, children: [{ ...route, path: '' }] } : route;
});

export function createAppRouter(): Router {
  const router = createRouter({
    history: createWebHashHistory(),
    routes: [...routes, { path: '/:unknown(.*)', redirect: '/' }],
  });

  const lastAddress = useStored('address', '/');
  // A guard, because a sign-in link pasted into an open tab changes only the fragment and loads no page.
  router.beforeEach((to, from) => {
    const { token, folder } = parseSignIn(to.fullPath);
    if (token !== null) useConnection().signIn(token, folder);
    // An address that this version does not know leads back to the start, and must not be tried again.
    else if (from !== START_LOCATION || to.fullPath !== '/' || to.redirectedFrom || lastAddress.value === '/')
      return true;
    const { path, query } = router.resolve(lastAddress.value);
    useLayout().isRestoring = path !== '/';
    return { path, query, replace: true };
  });
  router.afterEach((to, _from, failure) => void (failure || (lastAddress.value = to.fullPath)));
  return router;
}
