// What travels between the Settings section and the host. No reply has a place for a target's URL or secret.
import { z } from 'zod'
import { KIND_NAMES, MAX_TARGETS } from '../alerts/kinds.ts'
import { FailedAlert } from '../alerts/problem.ts'
import { LANGUAGES } from '../language.ts'
import { SETTING_KEYS } from './fields.ts'

const Key = z.enum(SETTING_KEYS)
const Kind = z.enum(KIND_NAMES)

/** In a secret field, null stands for the value that is saved. */
export const TargetForm = z.strictObject({
  /** Names the saved target that those values are to come from. */
  savedAs: z.string().optional(),
  kind: Kind,
  url: z.string().nullable(),
  secret: z.string().nullable(),
  token: z.string().nullable(),
  chatId: z.string(),
})
export type TargetForm = z.infer<typeof TargetForm>
const TargetForms = z.array(TargetForm).max(MAX_TARGETS)

const FormValue = z.union([z.string(), z.boolean(), TargetForms])
export type FormValue = z.infer<typeof FormValue>

const withheld = z.literal('').nullable()
const ShownTarget = TargetForm.extend({ url: z.null(), secret: withheld, token: withheld })
export type ShownTarget = z.infer<typeof ShownTarget>

const ShownSetting = z.strictObject({
  value: z.union([z.string(), z.boolean(), z.array(ShownTarget)]),
  /** The row's config in the profile has this key. */
  locked: z.boolean(),
  /** The file holds a value that the row refuses. */
  ignored: z.boolean(),
})
export type ShownSetting = z.infer<typeof ShownSetting>

export const SettingsView = z.strictObject({
  /** Those of a row that is off are absent. */
  settings: z.partialRecord(Key, ShownSetting),
  fileIsDamaged: z.boolean(),
  /** Of each target whose last alert failed, by its `savedAs`. */
  failedAlerts: z.record(z.string(), FailedAlert),
})
export type SettingsView = z.infer<typeof SettingsView>

const Problem = z.strictObject({
  key: Key,
  why: z.enum(['invalid', 'missing', 'too_long', 'retype', 'not_offered', 'changed_elsewhere', 'locked', 'off']),
  /** Of `targets`: the place in the list, and the field there. */
  target: z.int().optional(),
  field: z.string().optional(),
  /** Of `not_offered`. */
  model: z.string().optional(),
})
export type Problem = z.infer<typeof Problem>

/** `seen` is what the page showed when the person began to edit. */
const Edit = z.strictObject({ value: FormValue, seen: FormValue })
export const Edits = z.partialRecord(Key, Edit)
export type Edits = z.infer<typeof Edits>

export const ReadRequest = z.strictObject({})
/** Each as `provider/model`. */
export const ModelsReply = z.array(z.string())
export const SaveRequest = z.strictObject({ edits: Edits })
/** With any problem, nothing was saved. */
export const SaveReply = z.strictObject({
  view: SettingsView,
  problems: z.array(Problem),
  /** The name that a damaged file was kept under. */
  setAside: z.string().optional(),
})
export type SaveReply = z.infer<typeof SaveReply>

/** Without `targets`, those in force are tested. */
export const TestRequest = z.strictObject({ targets: TargetForms.optional(), language: z.enum(LANGUAGES) })
export const TestReply = z.strictObject({
  problems: z.array(Problem),
  results: z.array(z.object({ kind: Kind, ok: z.boolean(), text: z.string() })),
})
export type TestReply = z.infer<typeof TestReply>
