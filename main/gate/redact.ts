const MASK = '[redacted]';

/** Local servers take placeholder keys such as "none" or "lm-studio", and masking those would mangle ordinary text. */
const MIN_SECRET_LENGTH = 12;

/** Shapes that are nothing but credentials: GitHub, AWS, Slack, OpenAI and Anthropic tokens. */
const tokenShapes =
  /\b(gh[pousr]_\w{36,}|github_pat_\w{60,}|AKIA[0-9A-Z]{16}|xox[abprs]-[\w-]{20,}|sk-(proj|ant)-[\w-]{40,})/g;

/** Masks well-known tokens, and every model key that this broker has been given. */
export class Redactor {
  private readonly keys = new Set<string>();

  remember(key: string | null | undefined): void {
    if (key && key.length >= MIN_SECRET_LENGTH) this.keys.add(key);
  }

  redact(text: string): string {
    return [...this.keys].reduce((masked, key) => masked.split(key).join(MASK), text).replace(tokenShapes, MASK);
  }
}
