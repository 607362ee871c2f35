const waiting: (() => void)[] = [];
// Not a timer, which a browser slows to one a second in a hidden tab.
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => waiting.shift()?.();

/** Settles in a task of the main thread that no other caller shares, so that input is answered in between. */
export function ownTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    port2.postMessage(null);
  });
}
