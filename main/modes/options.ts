export interface ModeOptions {
  /** What must hold when the task is done, in the user's words. */
  criteria?: string[];
}
