// Keeps every running row in step with the file of saved settings.
import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../wire/failure.ts'
import { ROW_OF, type RowId, SETTING_KEYS, type SettingKey } from '../../wire/settings/fields.ts'
import { guarded, say } from '../host/row.ts'
import { sharedService } from '../host/shared-service.ts'
import type { Context } from '../host/types.ts'
import { stateFolder } from '../system/dsh-home.ts'
import { keepDamagedCopy, NOTHING_SAVED, readStored, type Stored, withFileLocked, writeStored } from './file.ts'
import type { RowSettings } from './row-settings.ts'

/** How soon an edit by hand, or a save in another DSH, applies. */
const WATCH_MS = 3000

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
  /** The last that could be read: a slip in an editor must not lift a running goal's budget. */
  #stored = NOTHING_SAVED

  constructor(file: string) {
    this.#file = file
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
      sayUnknown(unknownNames(stored), unknownNames(this.#stored))
      this.#stored = stored
    }
    this.isDamaged = stored instanceof Failure
    for (const row of this.#rows.values()) row.adopt(this.#stored.rows[row.id] ?? {})
  }

  /** Runs `job` on the latest values while nobody else can write. */
  exclusively<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    return withFileLocked(this.#file, signal, () => {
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
    await writeStored(this.#file, { ...this.#stored, rows })
    this.refresh()
    return copy
  }

  close(): void {
    unwatchFile(this.#file, this.#fileChanged)
  }
}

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
