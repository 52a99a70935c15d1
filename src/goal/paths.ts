// The folders of goals under the plugin's state folder, `state`. The store and the migration share them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { orUndefined } from '../wire/failure.ts'

/** In `goalsFolder`, once no goal of an earlier release is left. No conversation's folder has a name like it. */
export const MIGRATED = '%migrated'

export const FORMER_FOLDERS = ['goals-v1', 'terms-v1', 'unanswered-v1', 'undo-notices-v1']

export const goalsFolder = (state: string): string => join(state, 'goals-v2')

/** Release 0.2.0 kept its goals in the journals alone. The folders are there again after going back to 0.3.0. */
export function mayHaveFormerGoals(state: string): boolean {
  const has = (name: string): boolean => existsSync(join(state, name))
  return FORMER_FOLDERS.some(has) || (has('journal') && !existsSync(join(goalsFolder(state), MIGRATED)))
}

export function goalFolder(state: string, sessionId: string, seq: number): string {
  return join(goalsFolder(state), encodeURIComponent(sessionId), String(seq))
}

/** Named after the goal before, so that a birth needs no second write to use the terms up. */
export function nextTermsFolder(state: string, sessionId: string, lastSeq: number | undefined): string {
  return join(goalsFolder(state), encodeURIComponent(sessionId), lastSeq === undefined ? 'first' : `after-${lastSeq}`)
}

/** Where a queued goal's task waits, until its conversation's log has it. */
export const tasksFolder = (): string => join(stateFolder(), 'tasks-v1')

export const taskFileOf = ({ sessionId }: { sessionId: string }): string =>
  join(tasksFolder(), `${encodeURIComponent(sessionId)}.txt`)

/** The conversation that a file's name stands for, or none for a name that is not ours. */
export function conversationIn(name: string): string[] {
  return orUndefined(() => [decodeURIComponent(name)]) ?? []
}
