export interface ToolCall {
  /** Unique in its task. */
  id: string;
  name: string;
  /** As the model wrote them, so that JSON which does not parse can be refused and the model told why. */
  arguments: string;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** Some servers refuse the next request unless this comes back, under the field name that they used. */
  reasoning?: { field: string; text: string };
}

/** One entry of the append-only conversation. A reply's calls are always followed by their results, in order. */
export type Message =
  | {
      kind: 'user';
      text: string;
      /** Output that the engine passes on, and not the user's own words. */ clearable?: true;
    }
  | ({ kind: 'assistant' } & Reply)
  | { kind: 'tool'; callId: string; name: string; text: string; isError: boolean };
