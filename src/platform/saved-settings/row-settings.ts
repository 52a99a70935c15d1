// One row's settings: its config in the profile, over what is saved, over its defaults.
import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import { ROW_OF, type RowId, SETTING_KEYS, type SettingKey } from '../../wire/settings/fields.ts'
import { say } from '../host/row.ts'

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
