// Keeps every running row in step with the file that the page's Settings section saves.
// Its format 1 has, for each row, values as the row's config would hold them.
import { randomUUID } from 'node:crypto'
import { readFileSync, unwatchFile, watchFile } from 'node:fs'
import { chmod, copyFile, mkdir } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { Failure } from '../../wire/failure.ts'
import { ROW_OF, type RowId, SETTING_KEYS, type SettingKey } from '../../wire/settings/fields.ts'
import { defineRow, guarded, say, sharedService } from '../host/row.ts'
import type { Context } from '../host/types.ts'
import { stateFolder } from '../system/dsh-home.ts'
import { decodeText, replaceFile, replacePrivateFileSync } from '../system/files.ts'
import { withLock } from '../system/lock.ts'

/** How soon an edit by hand, or a save in another DSH, applies. */
const WATCH_MS = 3000

/** Loose, so that a save keeps what a later release has added. */
const Stored = z.looseObject({ version: z.literal(1), rows: z.record(z.string(), z.record(z.string(), z.unknown())) })
export type Stored = z.infer<typeof Stored>

const NOTHING_SAVED: Stored = { version: 1, rows: {} }

export type OnChange = (listener: (changed: SettingKey[]) => unknown) => void

/** `defineRow` for a row with settings on the page. These change in `settings` while it runs, so keep no copy of one. */
export function defineAdjustableRow<T extends Record<string, unknown>>(
  id: RowId,
  schema: z.ZodType<T>,
  setup: (ctx: Context, settings: T, onChange: OnChange) => void,
): (ctx: Context, config?: unknown) => Promise<void> {
  return (rowContext, config) =>
    defineRow(id, schema, (ctx, parsed) => {
      const row = new RowSettings(id, schema, (config ?? {}) as Record<string, unknown>, parsed)
      const saved = sharedSavedSettings(ctx)
      const withdraw = ctx.effect(() => saved.add(row))
      try {
        setup(ctx, row.current, (listener) => row.onChange(guarded('Applying a setting', listener)))
      } catch (error) {
        // The page is to show it as off.
        withdraw()
        throw error
      }
    })(rowContext, config)
}

/** Undefined withdraws a saved value. */
export type NewValues = Partial<Record<SettingKey, unknown>>

export function sharedSavedSettings(ctx: Context): SavedSettings {
  return sharedService(ctx, 'loopxSavedSettings', () => new SavedSettings(join(stateFolder(), 'settings.json')))
}

export class SavedSettings {
  isDamaged = false
  readonly #file: string
  readonly #rows = new Map<RowId, RowSettings>()
  readonly #fileChanged = guarded('Reading the saved settings', () => this.refresh())
  /** The last that could be read: a slip in an editor must not lift a budget or end the alerts, also after a restart. */
  #stored: Stored
  #unknown: string[] = []

  constructor(file: string) {
    this.#file = file
    const lastRead = readStored(lastReadFile(file))
    this.#stored = lastRead instanceof Failure ? NOTHING_SAVED : lastRead
    watchFile(file, { persistent: false, interval: WATCH_MS }, this.#fileChanged)
  }

  /** Returns the way to withdraw the row. */
  add(row: RowSettings): () => void {
    this.#rows.set(row.id, row)
    this.refresh()
    return () => {
      if (this.#rows.get(row.id) === row) this.#rows.delete(row.id)
    }
  }

  /** Undefined while that row is off. */
  rowOf(key: SettingKey): RowSettings | undefined {
    return this.#rows.get(ROW_OF[key])
  }

  refresh(): void {
    const stored = readStored(this.#file)
    if (stored instanceof Failure) {
      if (!this.isDamaged) say(stored.line)
    } else {
      sayUnknown(unknownNames(stored), this.#unknown)
      this.#unknown = unknownNames(stored)
      if (!isDeepStrictEqual(stored, this.#stored)) keepAsLastRead(this.#file, stored)
      this.#stored = stored
    }
    this.isDamaged = stored instanceof Failure
    for (const row of this.#rows.values()) row.adopt(this.#stored.rows[row.id] ?? {})
  }

  /** Runs `job` on the latest values while no other DSH of this home can write. */
  async exclusively<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 })
    return withLock(`${this.#file}.lock`, signal, () => {
      this.refresh()
      return job()
    })
  }

  /** Only within `exclusively`. Resolves with the name of a damaged file's copy, if it made one. */
  async write(values: NewValues): Promise<string | undefined> {
    const rows = { ...this.#stored.rows }
    const keys = SETTING_KEYS.filter((key) => key in values)
    for (const key of keys) rows[ROW_OF[key]] = { ...rows[ROW_OF[key]], [key]: values[key] }
    // The page could not show what is replaced: one slip in a list of targets hides all their URLs.
    const replacesUnread = this.isDamaged || keys.some((key) => this.rowOf(key)?.isIgnored(key))
    const copy = replacesUnread ? await keepDamagedCopy(this.#file) : undefined
    await replaceFile(this.#file, `${JSON.stringify({ ...this.#stored, rows }, null, 2)}\n`, 0o600)
    this.refresh()
    return copy
  }

  close(): void {
    unwatchFile(this.#file, this.#fileChanged)
  }
}

const lastReadFile = (file: string): string => `${file}.last-read`

const keepAsLastRead = guarded('Keeping a copy of the settings', (file: string, stored: Stored) =>
  replacePrivateFileSync(lastReadFile(file), JSON.stringify(stored)),
)

function unknownNames({ rows }: Stored): string[] {
  return Object.entries(rows).flatMap(([id, values]) =>
    Object.keys(values).flatMap((key) => (ROW_OF[key as SettingKey] === id ? [] : `${key} of ${id}`)),
  )
}

function sayUnknown(names: string[], saidBefore: string[]): void {
  for (const name of names.filter((each) => !saidBefore.includes(each))) {
    say(`The saved ${name} has no effect. Correct its name, or set it in cordis.patch.yml. [bad_setting]`)
  }
}

/** A Failure for a file that cannot be read or understood. */
function readStored(file: string): Stored | Failure {
  try {
    return Stored.parse(JSON.parse(decodeText(readFileSync(file), basename(file))), { jitless: true })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return NOTHING_SAVED
    return new Failure(
      'settings_damaged',
      `loopx-plugin/settings.json in DSH_HOME cannot be read (${causeOf(error)}), so the settings that were last read apply, or else the defaults.`,
      'Correct it, or save again in Settings, which keeps a copy of it.',
    )
  }
}

/** Not the parser's own words, which quote the text. */
function causeOf(error: unknown): string {
  if (error instanceof z.ZodError) return 'it needs "version": 1 and "rows"'
  if (!(error instanceof SyntaxError)) return (error as NodeJS.ErrnoException).code ?? 'no reason'
  const line = /\(line (\d+) column \d+\)$/.exec(error.message)?.[1]
  return line ? `line ${line} is not JSON` : 'it is not JSON'
}

/** Resolves with the copy's name. */
async function keepDamagedCopy(file: string): Promise<string> {
  const copy = `${file}.damaged-${randomUUID().slice(0, 8)}`
  await copyFile(file, copy)
  await chmod(copy, 0o600)
  return basename(copy)
}

// One row's settings: its config in the profile, over what is saved, over its defaults.

type Values = Record<string, unknown>

export class RowSettings<T extends Values = Values> {
  readonly id: RowId
  /** Changed in place, so code that reads a key when it needs it has the latest value. */
  readonly current: T
  readonly #schema: z.ZodType<T>
  readonly #config: Values
  readonly #listeners: ((changed: SettingKey[]) => void)[] = []
  #given: Values
  #ignored: SettingKey[] = []

  /** `parsed` is what `schema` made of `config`. */
  constructor(id: RowId, schema: z.ZodType<T>, config: Values, parsed: T) {
    this.id = id
    this.#schema = schema
    this.#config = config
    this.#given = config
    this.current = parsed
  }

  /** As it was written, before the schema read it. */
  given(key: SettingKey): unknown {
    return this.#given[key]
  }

  isLocked(key: SettingKey): boolean {
    return key in this.#config
  }

  isIgnored(key: SettingKey): boolean {
    return this.#ignored.includes(key)
  }

  /** The row's own verdict on one value. */
  parse(key: SettingKey, value: unknown): z.ZodSafeParseResult<T> {
    return this.#schema.safeParse({ ...this.#config, [key]: value }, { jitless: true })
  }

  onChange(listener: (changed: SettingKey[]) => void): void {
    this.#listeners.push(listener)
  }

  /** A value that the row refuses costs only itself. */
  adopt(saved: Values): void {
    const keys = SETTING_KEYS.filter((key) => ROW_OF[key] === this.id && !this.isLocked(key))
    const savedKeys = keys.filter((key) => key in saved)
    const ignored = savedKeys.filter((key) => !this.parse(key, saved[key]).success)
    for (const key of ignored.filter((each) => !this.isIgnored(each))) {
      say(
        `The saved ${key} of ${this.id} is not valid, so its default applies. Set it again in Settings. [bad_setting]`,
      )
    }
    this.#ignored = ignored
    const accepted = savedKeys.filter((key) => !ignored.includes(key)).map((key) => [key, saved[key]])
    const given = { ...Object.fromEntries(accepted), ...this.#config }
    if (isDeepStrictEqual(given, this.#given)) return
    this.#given = given

    const next = this.#schema.parse(given, { jitless: true })
    const changed = keys.filter((key) => !isDeepStrictEqual(next[key], this.current[key]))
    for (const key of changed) Object.assign(this.current, { [key]: next[key] })
    if (changed.length > 0) for (const listener of this.#listeners) listener(changed)
  }
}

/** A switch among a row's settings. YAML 1.1 reads a bare `off` as false, and YAML 1.2 leaves `off` and `no` as words. */
export const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' })

const routeName = z.string().trim().min(1)
/** `provider/model`, or a model of the goal's own provider. A model's id may hold further slashes. */
export const modelSetting = z.union([
  z.strictObject({ provider: routeName.optional(), model: routeName }),
  routeName.transform((text) => {
    const [, provider, model = text] = /^([^/]+)\/(.+)$/.exec(text) ?? []
    return { provider, model }
  }),
])
