// The private folder through which a terminal and a DSH talk. The model's sandbox cannot write it.
// Each file's name starts with the process that it is of use to, and counts only while that process lives.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { namesIn, parseJson, readTextSync, replacePrivateFileSync } from '../platform/system/files.ts'
import type { Records } from './records.ts'

export const mailFolder = (): string => join(stateFolder(), 'requests-v1')

/** How a request's file ends, and what takes the place of that in its reply's. */
export const requestEnding = (dsh: string): string => `to-${dsh}`
export const replyFileOf = (requestFile: string): string => requestFile.replace(/to-[\w-]+$/, 'reply')

/** Returns the file's path. */
export function post(records: Records, ending: string, body: object): string {
  const file = join(mailFolder(), `${records.livingOwner()}.${ending}`)
  replacePrivateFileSync(file, JSON.stringify(body))
  return file
}

/** Removes those of the dead on the way, so that no request outlasts its sender. */
export function livingMail(records: Records, ending: string): { owner: string; file: string }[] {
  return namesIn(mailFolder())
    .filter((name) => name.endsWith(ending))
    .flatMap((name) => {
      const [owner, file] = [name.slice(0, name.indexOf('.')), join(mailFolder(), name)]
      if (records.isAlive(owner)) return { owner, file }
      rmSync(file, { force: true })
      return []
    })
}

/** A DSH that takes requests. One that a terminal has started takes those of `only` one conversation. */
export interface Listener {
  owner: string
  only?: string | undefined
}

const Announcement = z.object({ only: z.string().optional() })

/** For the life of the process: while its rows reload, no terminal may think that it is gone. */
export function announce(records: Records, only: string | undefined): void {
  post(records, 'dsh', { only })
}

export function sweepMail(records: Records): void {
  livingMail(records, '')
}

export function listeners(records: Records): Listener[] {
  return livingMail(records, '.dsh').map(({ owner, file }) => ({
    owner,
    ...parseJson(Announcement, readTextSync(file)),
  }))
}

/** `isAttended`: somebody is there who could answer in DSH's page. */
const Waiting = z.object({ sessionId: z.string(), isAttended: z.boolean() })
type Waiting = z.infer<typeof Waiting>

export function postWaiting(records: Records, waiting: Waiting): void {
  post(records, 'waits', waiting)
}

/** The terminals that wait for the end of this conversation's goal. */
export function waitingFor(records: Records, sessionId: string): Waiting[] {
  return livingMail(records, '.waits')
    .flatMap(({ file }) => parseJson(Waiting, readTextSync(file)) ?? [])
    .filter((waiting) => waiting.sessionId === sessionId)
}

export const isNobodyThere = (records: Records, sessionId: string): boolean =>
  waitingFor(records, sessionId).some(({ isAttended }) => !isAttended)
