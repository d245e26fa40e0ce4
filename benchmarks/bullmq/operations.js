// What the benchmark asks of BullMQ. Each operation is counted and timed as its twin in HoldfastQueue is.
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';
import { numberOf, PATIENCE_MILLIS, payloadOf, Tally } from './tally.js';

const QUEUE = 'bench';
const JOB = 'job';

const versionOf = (name) => createRequire(import.meta.url)(`${name}/package.json`).version;
const secondsSince = (start) => (performance.now() - start) / 1000;

export function operations(connection) {
  async function withQueue(use) {
    // Nobody listens to the events, so few are kept.
    const queue = new Queue(QUEUE, { connection, streams: { events: { maxLen: 100 } } });
    await queue.waitUntilReady();
    try {
      return await use(queue);
    } finally {
      await queue.close();
    }
  }

  /** Connects a worker, which `use` then starts. Locks and the check for stalled jobs stay on, as leases do. */
  async function withWorker(concurrency, handle, use) {
    const options = { connection, concurrency, autorun: false, removeOnComplete: { count: 0 } };
    const worker = new Worker(QUEUE, async (job) => handle(numberOf(job.data)), options);
    await worker.waitUntilReady();
    try {
      return await use(worker);
    } finally {
      await worker.close();
    }
  }

  function enqueue(jobs, callers, jobsPerCall, call) {
    return withQueue(async (queue) => {
      let next = 0;
      const caller = async () => {
        while (next < jobs) {
          const first = next;
          next += jobsPerCall;
          await call(queue, first);
        }
      };
      const start = performance.now();
      await Promise.all(Array.from({ length: callers }, caller));
      const seconds = secondsSince(start);
      return { jobs, seconds, errors: Math.abs(jobs - (await queue.count())) };
    });
  }

  return {
    versions: () => `${versionOf('bullmq')} with ioredis ${versionOf('ioredis')} on Node.js ${process.versions.node}`,

    enqueueSingly: (jobs, callers) => enqueue(jobs, callers, 1, (queue, number) => queue.add(JOB, payloadOf(number))),

    enqueueInBulk(jobs, callers, bulkSize, priorities) {
      const job = (number) => ({
        name: JOB,
        data: payloadOf(number),
        opts: priorities ? { priority: 1 + (number % priorities) } : undefined,
      });
      return enqueue(jobs, callers, bulkSize, (queue, first) =>
        queue.addBulk(Array.from({ length: Math.min(bulkSize, jobs - first) }, (_, i) => job(first + i))),
      );
    },

    drain(jobs, concurrency) {
      const tally = new Tally(jobs);
      return withQueue((queue) =>
        withWorker(concurrency, (number) => tally.count(number), async (worker) => {
          const unfinished = () => queue.getJobCountByTypes('waiting', 'prioritized', 'active', 'delayed', 'failed');
          const start = performance.now();
          worker.run();
          await tally.wait();
          const deadline = performance.now() + PATIENCE_MILLIS;
          let left;
          while ((left = await unfinished()) > 0 && performance.now() < deadline) await sleep(1);
          return { jobs, seconds: secondsSince(start), errors: Math.max(tally.missing, left) + tally.repeats };
        }),
      );
    },

    deliver({ perSecond, leadIn, delaysMillis }, concurrency, timerSlackMillis) {
      const tally = new Tally(delaysMillis.length);
      const dueAt = [];
      const latencies = [];
      const handle = (number) => {
        latencies[number] ??= performance.now() - dueAt[number];
        tally.count(number);
      };
      return withQueue((queue) =>
        withWorker(concurrency, handle, async (worker) => {
          worker.run();
          const sends = [];
          const start = performance.now();
          for (const [number, delay] of delaysMillis.entries()) {
            const planned = start + (number * 1000) / perSecond;
            if (planned > performance.now()) await sleep(planned - performance.now());
            dueAt[number] = Math.min(performance.now(), planned + timerSlackMillis) + delay;
            sends.push(queue.add(JOB, payloadOf(number), { delay }));
          }
          await Promise.all(sends);
          await tally.wait();
          return { millis: latencies.slice(leadIn).filter(Number.isFinite), errors: tally.missing + tally.repeats };
        }),
      );
    },
  };
}
