import { Series } from '../../../src/platform/git/series.ts'
import { Recording } from '../../../src/work/checkpoints/recording.ts'

/** Real checkpoints, of a goal that has no jobs and no record. */
export const bareRecording = (repository) =>
  new Recording(new Series(repository), {
    hasJobSince: () => false,
    pinned: () => [],
    hasBegun: () => false,
    noteBegun: () => undefined,
  })
