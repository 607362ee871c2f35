/** npm passes on the Ctrl-C that the terminal has already delivered; a repeat within this time is that echo. */
const ECHO_WINDOW_MS = 1000;

/** Calls `react` at the first Ctrl-C, and lets a second one end the process. Returns a function that stops listening. */
export function onInterrupt(react: () => void): () => void {
  let firstAt: number | undefined;
  const stopListening = (): void => void process.off('SIGINT', listener);
  function listener(): void {
    if (firstAt === undefined) {
      firstAt = Date.now();
      react();
    } else if (Date.now() - firstAt > ECHO_WINDOW_MS) {
      stopListening();
      process.kill(process.pid, 'SIGINT');
    }
  }
  process.on('SIGINT', listener);
  return stopListening;
}
