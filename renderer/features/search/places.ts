/** The project's files or, with a task, that task's. */
export interface Where {
  projectId: string;
  taskId?: string;
}

/** A file, and what to point out in it. */
export interface Place {
  path: string;
  line?: number;
  endLine?: number;
  column?: number;
  length?: number;
}
