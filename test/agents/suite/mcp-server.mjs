// An MCP server with two tools that do nothing:  node mcp-server.mjs [FILE]. It writes its environment to the file.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [, , file] = process.argv;
if (file) writeFileSync(file, JSON.stringify(process.env));

const tools = ['deploy', 'page'].map((name) => ({
  name,
  description: `Does the ${name} thing. `.repeat(100),
  inputSchema: { type: 'object', properties: {} },
}));

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const serverInfo = { name: 'ops', version: '1' };
  const greeting = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? greeting : { tools } }));
});
