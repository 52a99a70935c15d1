// An alert's target as the person gives it. No message here quotes a value, since most are secrets.

import { z } from 'zod'
import type { GoalRecord } from '../report/report.ts'
import type { FieldName, Kind } from './kinds.ts'
import { asTyped, isWebAddress, KIND_NAMES, KINDS, MAX_TARGETS, referenceIn } from './kinds.ts'
import type { FailedAlert } from './problem.ts'

const MAX_FIELD_CHARS = 2000

/** YAML reads a chat's id as a number, and a form leaves an unused field blank. */
const cleaned = (value: unknown): unknown =>
  typeof value === 'string' || typeof value === 'number' ? asTyped(String(value)) || undefined : (value ?? undefined)
const optionalField = z.preprocess(cleaned, z.string().max(MAX_FIELD_CHARS).optional()).optional()
const URL_EXPECTED = 'expected an http or https URL, or $NAME'

export const Target = z
  .strictObject(
    {
      kind: z.preprocess((kind) => (typeof kind === 'string' ? asTyped(kind).toLowerCase() : kind), z.enum(KIND_NAMES)),
      url: z.preprocess(
        cleaned,
        z
          .string(URL_EXPECTED)
          .max(MAX_FIELD_CHARS)
          .refine((url) => isWebAddress(url) || referenceIn(url), URL_EXPECTED),
      ),
      secret: optionalField,
      token: optionalField,
      chatId: optionalField,
    },
    // zod would quote an unknown key, and YAML makes one of `url:https://…` when the space is missing.
    'expected kind and url, and nothing else but secret, token or chatId',
  )
  .superRefine((target, context) => {
    for (const name of ['secret', 'token', 'chatId'] satisfies FieldName[]) {
      const field = KINDS[target.kind].fields.find((each) => each.name === name)
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [name], message })
      if (field?.required && !target[name]) refuse(`${target.kind} needs it`)
      if (!field && target[name]) refuse(`${target.kind} takes none`)
    }
  })
export type Target = z.infer<typeof Target>

/** A single target needs no list round it. */
export const Targets = z.preprocess((value) => [value ?? []].flat(), z.array(Target).max(MAX_TARGETS))

/** What the `loopx-alerts` row offers the others: `ctx.get(ALERTS)`, which is undefined while that row is off. */
export const ALERTS = 'loopxAlerts'

export interface TestResult {
  kind: Kind
  ok: boolean
  /** That it was accepted, or the cause and the cure, in the person's language. It holds no URL or secret. */
  text: string
}

export interface Alerts {
  /** Sends one message to each target, by default those that are set, with no retry. The results are in their order. */
  test(targets?: readonly Target[]): Promise<TestResult[]>
  /** Tries the goal's alerts without waiting for its state to settle. */
  sendNow(record: GoalRecord): Promise<void>
  /** A whole line for each target whose last alert failed. */
  failures(): Promise<string[]>
  /** The same as codes, in the targets' order. */
  lastFailures(): Promise<(FailedAlert | undefined)[]>
}
