/** Work that goes on until the acceptance criteria are met. */
export interface Pursuit {
  /** The sequence of the message that asked for it; 0 if the request did. */
  since: number;
  /** How often the change has gone back to the coder, and the version of the patch when it last did. */
  attempts: number;
  patchVersion: number | null;
  /** From then on the criteria are only judged, so that they never undo what a later message asks for. */
  wasMet?: true;
}

export interface ConversationOptions {
  /** The conversation that it has joined, unless it began its own. */
  conversation?: string;
  /** The sequences of the messages in the inbox that were sent while the task ran. */
  queued?: number[];
  /** The artifacts of the attachments that came with a message, until a model has been given them. */
  unsent?: string[];
  compactsNext?: true;
  pursuit?: Pursuit;
}
