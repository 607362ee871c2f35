import { once } from 'node:events';
import { connect } from 'node:net';

export async function portAnswers(port: number): Promise<boolean> {
  const socket = connect(port, 'localhost');
  const outcome = await once(socket, 'connect').catch(() => null);
  socket.destroy();
  return outcome !== null;
}
