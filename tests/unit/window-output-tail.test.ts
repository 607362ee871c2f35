import { expect, it } from 'vitest';
import { OutputTail, TAIL_BYTES } from '../../renderer/features/panel/output-tail';

function growingArtifact() {
  let bytes = Buffer.alloc(0);
  const tail = new OutputTail('task', 'output.log');
  const call = async (_method: string, { offset }: { offset: number }) => {
    const chunk = bytes.subarray(offset, offset + 65_536);
    artifact.bytesSent += chunk.length;
    return { base64: chunk.toString('base64'), nextOffset: offset + chunk.length, size: bytes.length };
  };
  const artifact = {
    bytesSent: 0,
    append: (more: string | Buffer) => void (bytes = Buffer.concat([bytes, Buffer.from(more)])),
    read: () => tail.read({ call } as never),
  };
  return artifact;
}

it('joins a character and a colour code that arrive in two parts', async () => {
  const artifact = growingArtifact();
  const bytes = Buffer.from('通过 \x1b[32mok\x1b[0m');
  for (const part of [bytes.subarray(0, 4), bytes.subarray(4, 10), bytes.subarray(10)]) {
    artifact.append(part);
    await artifact.read();
  }
  expect(await artifact.read()).toEqual({ text: '通过 ok', clipped: false });
});

it('keeps the last state of a progress bar, and lines that end in CRLF', async () => {
  const artifact = growingArtifact();
  artifact.append('first\r\n10%\r50%\r100%\r\nlast');
  expect((await artifact.read()).text).toBe('first\r\n100%\r\nlast');
});

it('fetches only the end of long output', async () => {
  const artifact = growingArtifact();
  artifact.append(`${'x'.repeat(TAIL_BYTES * 50)}end`);
  const { text, clipped } = await artifact.read();
  expect([text.length, text.endsWith('end'), clipped]).toEqual([TAIL_BYTES, true, true]);
  expect(artifact.bytesSent).toBeLessThan(TAIL_BYTES * 2);
});

it('repeats nothing when two reads overlap', async () => {
  const artifact = growingArtifact();
  artifact.append('once');
  expect(await Promise.all([artifact.read(), artifact.read()])).toMatchObject([{ text: 'once' }, { text: 'once' }]);
});
