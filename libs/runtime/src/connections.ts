import type { Server } from 'node:http';
import type { Socket } from 'node:net';

const checkMs = 50;

/**
 * Gives a function to call before the server is closed. Closing ends only the connections that are idle at that moment.
 * It would wait for one whose answer ends later, and for one that a browser has opened ahead of need and never used.
 */
export function connectionDrainer(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  const closeIdle = (): void => {
    if (server.listening) return;
    server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
  return () => void setInterval(closeIdle, checkMs).unref();
}
