/** What every worker answers, besides its own methods. */
export interface WorkerLifecycle {
  /** Unanswered for long, it shows that the worker's event loop is stuck. */
  ping(params: null): null;
}
