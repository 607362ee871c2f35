export interface ExecHomeProtocol {
  createWorkspace(params: { root: string; git: boolean; env: Record<string, string> }): null;
}
