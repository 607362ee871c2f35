import type { Project } from '@shared/domain/project';
import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import type { Screen } from './screen';

/** What a command or a decision works with. */
export interface Workspace {
  readonly broker: Broker;
  readonly screen: Screen;
  readonly task: Task | null;
  project: Project;
  /** The model that a new task would get. */
  model: string | null;
  /** Shows this task from now on. `afresh` clears the conversation first. */
  follow(task: Task | null, options?: { afresh?: boolean }): Promise<void>;
  /** Shows what the task waits for from its start, and asks about it once the work under way is done. */
  askAgain(): void;
  quit(): void;
}
