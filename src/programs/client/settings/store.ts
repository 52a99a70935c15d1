// What the section shows. It outlives the dialog, so closing that loses nothing that was typed.
import type { Language } from '../../../wire/language.ts'
import type { SettingKey } from '../../../wire/settings/fields.ts'
import type {
  Edits,
  FormValue,
  Problem,
  SaveReply,
  SettingsView,
  TargetForm,
  TestReply,
} from '../../../wire/settings/wire.ts'
import { type Call, Observable } from '../channel.ts'

export type Trouble = 'rowOff' | 'refused' | 'offline' | 'diskFull' | 'failed'

export interface State {
  view?: SettingsView
  /** Those that DSH offers. */
  models?: string[]
  edits: Edits
  problems: Problem[]
  /** The call that is under way. */
  busy?: 'save' | 'test' | undefined
  outcome?: 'saved' | 'notSaved' | undefined
  setAside?: string | undefined
  results?: TestReply['results'] | undefined
  trouble?: Trouble | undefined
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

/** An alert that has failed since says more than an earlier test. */
const hasNewFailure = (view: SettingsView, before: SettingsView | undefined): boolean =>
  Object.entries(view.failedAlerts).some(([target, { time }]) => time !== before?.failedAlerts[target]?.time)

function troubleOf(error: unknown): Trouble {
  const text = String(error)
  if (/HTTP 40[45]\b/.test(text)) return 'rowOff'
  if (/HTTP 40[13]\b/.test(text)) return 'refused'
  if (text.includes('disk_full')) return 'diskFull'
  return /internal|Malformed/.test(text) ? 'failed' : 'offline'
}

export class SettingsStore extends Observable<State> {
  /** Counts reads and saves, so that a slow read cannot bring back older values. */
  #asked = 0
  readonly #call: Call

  constructor(call: Call) {
    super({ edits: {}, problems: [] })
    this.#call = call
  }

  readonly load = async (): Promise<void> => {
    if (this.get().busy === 'save') return
    const asked = ++this.#asked
    // Apart, since a provider may be slow to list them. Without them a name can still be typed.
    this.#call<string[]>('models', {}).then(
      (models) => this.set({ models }),
      () => undefined,
    )
    const change = await this.#call<SettingsView>('read', {}).then(
      (view) => ({ view, trouble: undefined, ...(hasNewFailure(view, this.get().view) && { results: undefined }) }),
      (error) => ({ trouble: troubleOf(error) }),
    )
    if (asked === this.#asked) this.set(change)
  }

  edit(key: SettingKey, value: FormValue): void {
    const { view, edits, problems, results } = this.get()
    const { [key]: before, ...others } = edits
    const shown = view?.settings[key]
    if (!shown) return
    const isAsSaved = same(value, shown.value) && !shown.ignored
    this.set({
      edits: isAsSaved ? others : { ...others, [key]: { value, seen: before?.seen ?? shown.value } },
      problems: problems.filter((problem) => problem.key !== key),
      results: key === 'targets' ? undefined : results,
      outcome: undefined,
    })
  }

  discard(): void {
    this.set({ edits: {}, problems: [], results: undefined, outcome: undefined })
  }

  save(): Promise<void> {
    const { edits } = this.get()
    return this.#run('save', async () => {
      this.#asked += 1
      const reply = await this.#call<SaveReply>('save', { edits })
      const { view, problems, setAside } = reply
      const outcome = problems.length === 0 ? 'saved' : 'notSaved'
      return { view, problems, setAside, outcome, edits: editsLeft(this.get().edits, edits, reply) }
    })
  }

  /** Tests the targets as they stand in the form, saved or not. */
  test(language: Language): Promise<void> {
    const edit = this.get().edits.targets
    return this.#run('test', async () => {
      this.set({ results: undefined })
      const targets = edit?.value as TargetForm[] | undefined
      const { results, problems } = await this.#call<TestReply>('test', { targets, language })
      // The results go by place in the list, so they say nothing of a list that has changed since.
      if (this.get().edits.targets !== edit) return {}
      return { results, problems: [...this.get().problems.filter(({ key }) => key !== 'targets'), ...problems] }
    })
  }

  async #run(busy: 'save' | 'test', action: () => Promise<Partial<State>>): Promise<void> {
    if (this.get().busy) return
    this.set({ busy, outcome: undefined, trouble: undefined })
    const change = await action().catch((error) => ({ trouble: troubleOf(error) }))
    this.set({ ...change, busy: undefined })
  }
}

/** What was refused stays, and so does what was typed while the save was on its way. */
function editsLeft(now: Edits, sent: Edits, { view, problems }: SaveReply): Edits {
  const left: Edits = {}
  const wasSaved = problems.length === 0
  for (const [key, edit] of Object.entries(now) as [SettingKey, NonNullable<Edits[SettingKey]>][]) {
    const shown = view.settings[key]
    if (!shown || shown.locked || (wasSaved && edit === sent[key])) continue
    // The person has now been told of the other page's value, so a second Save replaces it.
    const isKnown = wasSaved
      ? key in sent
      : problems.some((each) => each.key === key && each.why === 'changed_elsewhere')
    left[key] = isKnown ? { ...edit, seen: shown.value } : edit
  }
  return left
}
