// Runs one operation for each line of standard input, and answers each with a line of JSON.
// The other end is the class NodeProcess. An error ends the process, and so does the end of the input.
import { createInterface } from 'node:readline';
import { operations } from './operations.js';

const requests = createInterface({ input: process.stdin }).on('close', () => process.exit());

for await (const line of requests) {
  const request = JSON.parse(line);
  const available = await operations(request.setup);
  console.log(JSON.stringify(await available[request.operation](...request.arguments)));
}
