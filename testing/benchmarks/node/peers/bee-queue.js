// bee-queue at its best settings. It has no priorities, and its delays are not measured.
import Queue from 'bee-queue';

/** Nobody listens to the events or asks for a job again, so neither is kept. */
const LEAN = { getEvents: false, sendEvents: false, storeJobs: false, removeOnSuccess: true };

export const packages = ['bee-queue', 'redis'];

export async function openQueue(connection, name) {
  const queue = new Queue(name, { ...LEAN, redis: connection, isWorker: false });
  await queue.ready();
  return {
    add: (payload) => queue.createJob(payload).save(),
    addAll: (jobs) => queue.saveAll(jobs.map(({ payload }) => queue.createJob(payload))),
    async unfinished() {
      const { waiting, active, delayed, failed } = await queue.checkHealth();
      return waiting + active + delayed + failed;
    },
    close: () => queue.close(),
  };
}

/** The check for stalled jobs is off by default. It is turned on, since a crash would strand jobs without it. */
export async function openWorker(connection, name, { concurrency }, handle) {
  const queue = new Queue(name, { ...LEAN, redis: connection });
  await queue.ready();
  return {
    start() {
      queue.process(concurrency, async (job) => handle(job.data));
      queue.checkStalledJobs(queue.settings.stallInterval);
    },
    close: () => queue.close(),
  };
}
