import type { ToolArgs, ToolName } from '@shared/tools';

export type Call = { [Name in ToolName]: { name: Name; args: ToolArgs<Name> } }[ToolName];

/** What a script says in one reply. */
export interface Line {
  text: string;
  calls?: Call[];
}
