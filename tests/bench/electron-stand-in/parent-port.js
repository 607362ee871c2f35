// What a utility process has in place of Node's channel.
process.parentPort = {
  postMessage: (message) => process.send(message),
  on: (_event, listener) => process.on('message', (data) => listener({ data, ports: [] })),
};
// Electron ends its utility processes with itself.
process.on('disconnect', () => process.exit());
