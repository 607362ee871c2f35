import type { ModelOverview, ServerDraft } from '@shared/api/models';
import { modelPresets, type PresetName } from '@shared/domain/model-presets';
import { trustLevels } from '@shared/domain/vocabulary';
import { dim, green, paragraphs, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeProject, describeReport } from '../views/trust';
import { LinePrompt } from './prompts';
import type { Workspace } from './workspace';

export async function chooseTrust(workspace: Workspace): Promise<void> {
  const { broker, screen, project } = workspace;
  const report = await broker.call('trust.report', { projectId: project.id });
  const firstRow = screen.transcript.render(screen.tui.terminal.columns).length;
  screen.transcript.answer(paragraphs(describeProject(project), describeReport(report)));
  const words = {
    'read-only': { label: t`Read only`, hint: t`tasks explain, plan and review` },
    write: { label: t`Edit files`, hint: t`in a worktree of their own` },
    commands: { label: t`Edit and run commands`, hint: t`in a sandbox, where this machine has one` },
  };
  const choices = trustLevels.map((value) => ({ value, ...words[value], approves: value !== 'read-only' }));
  const chosen = screen.choose(t`How far do you trust this project?`, choices);
  // What looks dangerous comes early in the report.
  screen.readFrom(firstRow);
  const level = await chosen;
  screen.scrollToEnd();
  if (!level) return;
  workspace.project = await broker.call('projects.trust', { projectId: project.id, level });
  screen.transcript.answer(`${green('✓')} ${t`Trust: ${words[level].label}`}`);
}

/** Whether tasks may edit, after asking if they may not. */
export async function ensureTrust(workspace: Workspace): Promise<boolean> {
  const mayEdit = (): boolean => workspace.project.trust !== 'read-only';
  workspace.project = await workspace.broker.call('projects.get', { projectId: workspace.project.id });
  if (!mayEdit()) await chooseTrust(workspace);
  if (!mayEdit())
    workspace.screen.transcript.answer(yellow(t`The project is read-only. /explain, /plan and /review still work.`));
  return mayEdit();
}

export async function readModel(workspace: Workspace): Promise<ModelOverview> {
  const overview = await workspace.broker.call('models.overview', {});
  const { active, profiles } = overview;
  const preferred = profiles.find(({ name }) => name === workspace.project.preferences?.profile);
  workspace.model = workspace.project.demo ? t`scripted model` : (preferred?.model ?? active?.model ?? null);
  return overview;
}

async function askServer({ broker, screen }: Workspace, keychainAvailable: boolean): Promise<ServerDraft | null> {
  const ollama = await broker.call('models.findOllama', {});
  const presets = (Object.keys(modelPresets) as PresetName[]).filter((name) => name !== 'ollama');
  const preset = await screen.choose<PresetName | 'other'>(t`Where does your model run?`, [
    { value: 'ollama', label: 'Ollama', hint: ollama.models ? ollama.baseUrl : t`none answers at ${ollama.baseUrl}` },
    { value: 'other', label: t`Another server…`, hint: t`any that is OpenAI-compatible` },
    ...presets.map((value) => ({ value, label: modelPresets[value].label, hint: modelPresets[value].baseUrl })),
  ]);
  if (!preset) return null;
  if (preset === 'ollama') return { provider: 'ollama', baseUrl: ollama.baseUrl };
  const known = preset === 'other' ? undefined : { ...modelPresets[preset], preset };
  const baseUrl = known?.needsKey
    ? known.baseUrl
    : await screen.askLine(t`Its URL, ending in /v1`, undefined, known?.baseUrl);
  if (!baseUrl) return null;
  const server = { provider: known?.provider ?? 'openai', baseUrl, preset: known?.preset };
  const key = keychainAvailable
    ? await screen.ask(new LinePrompt(t`Its key, for the keychain; nothing if it needs none`, { isSecret: true }))
    : await screen.askLine(t`There is no keychain. Name the variable that holds its key; nothing if it needs none`);
  if (key === null) return null;
  return key ? { ...server, [keychainAvailable ? 'apiKey' : 'keyVariable']: key } : server;
}

async function addModel(workspace: Workspace, keychainAvailable: boolean): Promise<void> {
  const { broker, screen } = workspace;
  const server = await askServer(workspace, keychainAvailable);
  if (!server) return;
  const offered = (await broker.call('models.offered', server)).map((label) => ({ value: label, label }));
  const picked = await screen.choose(t`Which model?`, [...offered, { value: '', label: t`Type its name…` }]);
  const model = picked === '' ? await screen.askLine(t`The model's name`) : picked;
  if (!model) return;
  const draft = { ...server, model };
  screen.transcript.answer(dim(t`Sending a test request…`));
  const { callsTools } = await broker.call('models.test', { draft });
  await broker.call('models.save', { draft });
  if (!callsTools) screen.transcript.answer(yellow(t`It answered without calling a tool, which every task needs.`));
}

export async function chooseModel(workspace: Workspace): Promise<void> {
  const { broker, screen } = workspace;
  const { profiles, keychainAvailable, active } = await readModel(workspace);
  if (active?.source === 'environment')
    return screen.transcript.answer(t`FORGEPILOT_MODEL names the model. Unset it to choose a saved one.`);
  const saved = profiles.map(({ name, baseUrl }) => ({ value: name, label: name, hint: baseUrl }));
  const name =
    saved.length > 0 ? await screen.choose(t`Which model?`, [...saved, { value: '', label: t`Add a model…` }]) : '';
  if (name === null) return;
  await (name ? broker.call('models.use', { name }) : addModel(workspace, keychainAvailable));
  await readModel(workspace);
  screen.transcript.answer(
    workspace.model
      ? `${green('✓')} ${t`New tasks use ${workspace.model}.`}`
      : yellow(t`No model is set up. /model adds one.`),
  );
}

/** Whether there is a model, after asking if there is none. */
export async function ensureModel(workspace: Workspace): Promise<boolean> {
  await readModel(workspace);
  if (!workspace.model) await chooseModel(workspace);
  return workspace.model !== null;
}
