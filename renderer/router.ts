import { parseSignIn } from '@shared/api/web-address';
import { createRouter, createWebHashHistory, type RouteLocation, type Router } from 'vue-router';
import AccessPage from './features/access/AccessPage.vue';
import ApprovalsPage from './features/approvals/ApprovalsPage.vue';
import AuditPage from './features/audit/AuditPage.vue';
import { useConnection } from './features/connection/store';
import EvaluationPage from './features/evaluation/EvaluationPage.vue';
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
import McpServers from './features/mcp/McpServers.vue';
import ProjectsPage from './features/projects/ProjectsPage.vue';
import ProjectSettingsPage from './features/settings/ProjectSettingsPage.vue';
import TasksPage from './features/tasks/TasksPage.vue';
import TerminalPanel from './features/terminal/TerminalPanel.vue';
import TaskPage from './features/workbench/TaskPage.vue';

function withTask({ params, query }: RouteLocation): object {
  return { ...params, taskId: typeof query.task === 'string' ? query.task : undefined };
}

export function createAppRouter(): Router {
  const router = createRouter({
    history: createWebHashHistory(),
    routes: [
      { path: '/', component: HomePage },
      { path: '/approvals', component: ApprovalsPage },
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
      { path: '/projects/:projectId/code', component: () => import('./features/code/CodePage.vue'), props: true },
      { path: '/projects/:projectId/terminal', component: TerminalPanel, props: withTask },
      { path: '/projects/:projectId/git', component: GitPage, props: true },
      { path: '/projects/:projectId/assets', component: AssetsPage, props: withTask },
      { path: '/projects/:projectId/settings', component: ProjectSettingsPage, props: true },
      { path: '/extensions', component: McpServers },
      { path: '/tasks', component: TasksPage },
      { path: '/tasks/:taskId', component: TaskPage, props: true },
      { path: '/:unknown(.*)', redirect: '/' },
    ],
  });

  // A guard, because a sign-in link pasted into an open tab changes only the fragment and loads no page.
  router.beforeEach((to) => {
    const { token, folder } = parseSignIn(to.fullPath);
    if (token === null) return true;
    useConnection().signIn(token, folder);
    return { path: '/', replace: true };
  });
  return router;
}
