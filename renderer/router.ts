import { parseSignIn } from '@shared/api/web-address';
import {
  createRouter,
  createWebHashHistory,
  type RouteComponent,
  type RouteLocation,
  type Router,
  type RouteRecordRaw,
  START_LOCATION,
} from 'vue-router';
import AccessPage from './features/access/AccessPage.vue';
import AdminPage from './features/admin/AdminPage.vue';
import ApprovalsPage from './features/approvals/ApprovalsPage.vue';
import AuditPage from './features/audit/AuditPage.vue';
import { useConnection } from './features/connection/store';
import EvaluationPage from './features/evaluation/EvaluationPage.vue';
import ExtensionsPage from './features/extensions/ExtensionsPage.vue';
import GroupPage from './features/groups/GroupPage.vue';
import HomePage from './features/home/HomePage.vue';
import LandingPage from './features/landing/LandingPage.vue';
import PickerPage from './features/landing/PickerPage.vue';
import ModelsPage from './features/models/ModelsPage.vue';
import IndexPage from './features/project-index/IndexPage.vue';
import ProjectPage from './features/projects/ProjectPage.vue';
import SearchPage from './features/search/SearchPage.vue';
import SettingsPage from './features/settings/SettingsPage.vue';
import AssetsPage from './features/assets/AssetsPage.vue';
import GitPage from './features/git/GitPage.vue';
import { useLayout } from './features/shell/layout';
import NoTaskPage from './features/workbench/NoTaskPage.vue';
import { useStored } from './ui/stored';
import PanelledPage from './features/workbench/PanelledPage.vue';
import ProjectsPage from './features/projects/ProjectsPage.vue';
import ProjectSettingsPage from './features/settings/ProjectSettingsPage.vue';
import TasksPage from './features/tasks/TasksPage.vue';
import TerminalPanel from './features/terminal/TerminalPanel.vue';
import TaskPage from './features/workbench/TaskPage.vue';

function withTask({ params, query }: RouteLocation): object {
  return { ...params, taskId: typeof query.task === 'string' ? query.task : undefined };
}

function withPanel(path: string, component: RouteComponent | (() => Promise<RouteComponent>)): RouteRecordRaw {
  return { path, component: PanelledPage, children: [{ path: '', component, props: true }] };
}

export function createAppRouter(): Router {
  const router = createRouter({
    history: createWebHashHistory(),
    routes: [
      { path: '/', component: HomePage },
      { path: '/approvals', component: ApprovalsPage },
      { path: '/admin', component: AdminPage },
      { path: '/audit', component: AuditPage },
      { path: '/access/:projectId', component: AccessPage, props: true },
      { path: '/models', component: ModelsPage },
      { path: '/evaluation', component: EvaluationPage },
      { path: '/groups/:groupId', component: GroupPage, props: true },
      { path: '/settings', component: SettingsPage },
      { path: '/projects/:projectId', component: ProjectPage, props: true },
      { path: '/projects/:projectId/search', component: SearchPage, props: true },
      { path: '/projects/:projectId/index', component: IndexPage, props: true },
      { path: '/projects/:projectId/landings', component: PickerPage, props: true },
      { path: '/projects/:projectId/landings/:landingId', component: LandingPage, props: true },
      { path: '/projects', component: ProjectsPage },
      { path: '/projects/:projectId/:pane(plan|changes)', component: NoTaskPage, props: true },
      withPanel('/projects/:projectId/code', () => import('./features/code/CodePage.vue')),
      { path: '/projects/:projectId/terminal', component: TerminalPanel, props: withTask },
      withPanel('/projects/:projectId/git', GitPage),
      { path: '/projects/:projectId/assets', component: AssetsPage, props: withTask },
      { path: '/projects/:projectId/settings', component: ProjectSettingsPage, props: true },
      { path: '/extensions', component: ExtensionsPage },
      { path: '/tasks', component: TasksPage },
      { path: '/tasks/:taskId', component: TaskPage, props: true },
      { path: '/:unknown(.*)', redirect: '/' },
    ],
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
