// The panel's content as plain text, drawn by both the Memory tab and the page.
import type { Forgettable, Note, Overview, PlacedHit, RecallView, Standing } from './wire.ts'
import type { MemoryWords } from './words.ts'

export const HITS_A_PAGE = 20
export const DATA_KINDS = [
  ...['human', 'live', 'signals', 'archive', 'preferences', 'sessionIndex'],
  ...['prefEvidence', 'digest', 'agents', 'journal', 'skills', 'session'],
]

/** A stored note or message. */
export interface Entry {
  text: string
  about: string
  forget: Forgettable | undefined
  /** Whether the model gets it. */
  standing?: Omit<LabelledValue, 'label'> | undefined
  note?: Note | undefined
  /** Names the other project or conversation that the note belongs to. */
  elsewhere?: string | undefined
  message?: { id: string; session: string } | undefined
  /** Words to highlight. */
  marks?: string[]
  isContext?: boolean
}

export interface LabelledValue {
  label: string
  value: string
  tone?: 'good' | 'bad' | 'quiet'
}

export interface EntryList {
  title: string
  entries: Entry[]
  empty: string
}

interface Panel {
  alerts: string[]
  notes: EntryList | undefined
  captured: EntryList | undefined
  /** The recalled section, as the model gets it. */
  prompt: string
  /** Says that DSH's history still has forgotten text. Compacting removes it. */
  stillSent: string | undefined
  recall: LabelledValue[]
  health: LabelledValue[]
}

export function describePanel(overview: Overview, t: MemoryWords): Panel {
  const { store, recall, capture } = overview
  const quiet = !capture ? 'captureOff' : store?.conversations ? 'noMessages' : 'noMessagesYet'
  return {
    alerts: alerts(overview, t),
    notes: store ? { title: t.notes, entries: noteEntries(store, recall, t), empty: t.noNotes } : undefined,
    captured: store
      ? {
          title: recall ? t.capturedHere : t.captured,
          entries: store.messages.map(({ id, when, text, session }) => ({
            text,
            about: when,
            forget: id ? { message: id } : undefined,
            message: id ? { id, session } : undefined,
          })),
          empty: t[quiet],
        }
      : undefined,
    prompt: recall?.text ?? '',
    stillSent: recall?.withdrawn.inHistory ? t.stillSent : undefined,
    recall: recall ? recallValues(recall, t) : [],
    health: healthValues(overview, t),
  }
}

export function hitEntry(hit: PlacedHit, t: MemoryWords): Entry {
  const { id, text, kind, scope, date, session, project, opening, nearby, marks, note } = hit
  const what = scope ? (`hit.${scope}` as const) : nearby ? 'nearby' : 'message'
  const about = joined(t[what], date, project, opening && t.inConversation(opening))
  const entry = { text, about, marks, isContext: nearby }
  if (kind === 'note')
    return { ...entry, forget: { note: id }, note: note ?? undefined, elsewhere: elsewhereOf(hit, t) }
  return { ...entry, forget: { message: id }, message: session ? { id, session } : undefined }
}

function elsewhereOf({ appliesHere, scope, project, opening }: PlacedHit, t: MemoryWords): string | undefined {
  if (appliesHere) return undefined
  return joined(
    scope === 'session' ? t.otherConversation : t.otherProject,
    project,
    opening && t.inConversation(opening),
  )
}

function noteEntries({ notes }: NonNullable<Overview['store']>, recall: RecallView | null, t: MemoryWords): Entry[] {
  return [...notes.session, ...notes.project, ...notes.global].map((note) => ({
    text: note.text,
    about: joined(t[`scope.${note.scope}`], note.date, note.by === 'model' && t.byModel),
    standing: recall ? standingOf(note, recall, t) : undefined,
    forget: { note: note.id },
    note,
  }))
}

function standingOf({ id, scope }: Note, { standings, mode }: RecallView, t: MemoryWords): Entry['standing'] {
  if (scope === 'global') return { value: t['standing.global'], tone: 'good' }
  const standing = standings[id]
  if (!standing) return undefined
  if (mode === 'off') return { value: t['standing.searchable'], tone: 'quiet' }
  const value = t[`standing.${standing === 'coming' && mode === 'conversation' ? 'later' : standing}`]
  return { value, tone: standing === 'sent' || standing === 'matched' ? 'good' : 'quiet' }
}

const OVER_BUDGET: readonly Standing[] = ['cut', 'comingCut', 'matched', 'leftOut']

function alerts({ store, recall, dropped, backfill }: Overview, t: MemoryWords): string[] {
  const changing = recall?.changingCarriers ?? []
  const leftOut = Object.values(recall?.standings ?? {}).filter((each) => OVER_BUDGET.includes(each)).length
  return [
    !store && t.noStore,
    ...(store?.warnings ?? []).map(({ code, message }) => known(`warning.${code}`, t) ?? message),
    dropped > 0 && t.dropped(dropped),
    backfill.unreadable > 0 && t.unreadable(backfill.unreadable),
    leftOut > 0 && t.leftOut(leftOut),
    Boolean(recall?.withdrawn.inPrompt) && t.stillInPrompt,
    changing.length > 0 && t.changing(changing.join(', ')),
  ].filter((alert) => typeof alert === 'string')
}

function recallValues({ mode, prompt, contents, promotion, carriers }: RecallView, t: MemoryWords): LabelledValue[] {
  const { sessionNotes, projectNotes, matches, bytes } = contents
  const held =
    prompt === 'recalled' ? t['prompt.recalled'](sessionNotes, projectNotes, matches, bytes) : t[`prompt.${prompt}`]
  const isLost = prompt === 'dropped' || prompt === 'unavailable'
  return [
    { label: t.mode, value: t[`mode.${mode}`] },
    { label: t.prompt, value: held, ...(isLost && { tone: 'bad' }) },
    ...(mode === 'off' ? [{ label: t.withoutRecall, value: t.withoutRecallText }] : []),
    { label: t.promotion, value: t[`promotion.${promotion}`] },
    ...(carriers.length > 0 ? [{ label: t.carriers, value: carriers.join(', ') }] : []),
  ]
}

const TONES = {
  ok: 'good',
  pending: 'quiet',
  late: 'quiet',
  disabled: 'quiet',
  unavailable: 'bad',
  tripped: 'bad',
} as const

function healthValues({ capabilities, errors, backfill, store, versions }: Overview, t: MemoryWords): LabelledValue[] {
  const { running, finishedAt, read, stored, deleted } = backfill
  const states = capabilities.map(({ name, state, detail }): LabelledValue => {
    const label = capabilityLabel(name, t)
    if (name === 'backfill' && running) return { label, value: t.backfilling, tone: 'good' }
    const totals = name === 'backfill' && finishedAt !== null && t.backfilled(read, stored, deleted)
    return { label, value: joined(t[`state.${state}`], detail || totals), tone: TONES[state] }
  })
  const named = Object.entries(versions).map(([name, version]) => version && `${name}\u00a0${version}`)
  return [
    ...states,
    ...errorValues(errors, t),
    ...(store ? [{ label: t.conversations, value: String(store.conversations) }] : []),
    { label: t.versions, value: joined(...named) },
  ]
}

function errorValues({ count, latest }: Overview['errors'], t: MemoryWords): LabelledValue[] {
  if (!latest) return []
  const value = joined(t.errorCount(count, capabilityLabel(latest.where, t)), latest.message)
  return [{ label: t.errors, value }]
}

function capabilityLabel(name: string, t: MemoryWords): string {
  return known(`name.${name}`, t) ?? name
}

/** Python and the host may name what has no text here. */
function known(key: `${'name' | 'warning'}.${string}`, t: MemoryWords): string | undefined {
  return (t as Record<string, unknown>)[key] as string | undefined
}

function joined(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ')
}

// Every colour is one of DSH's theme variables. The page, which is outside DSH, defines its own under these names.

export const panelCss = `
.loopx-mem {
  box-sizing: border-box; display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 22px;
  width: 100%; max-width: 780px; margin: 0 auto; padding: 20px 16px;
  color: var(--dsw-alias-label-primary); font-size: 14px; line-height: 22px;
}
.loopx-mem h2 { margin: 0 0 6px; color: var(--dsw-alias-label-secondary); font-size: 13px; font-weight: 600; }
.loopx-mem p, .loopx-mem ul, .loopx-mem dl, .loopx-mem dd { margin: 0; padding: 0; }
.loopx-mem ul, .loopx-mem dl, .loopx-mem .loopx-mem-empty { border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; }
.loopx-mem .loopx-mem-empty { padding: 10px 14px; color: var(--dsw-alias-label-tertiary); font-size: 13px; }
.loopx-mem li { display: flex; align-items: center; gap: 4px; padding: 8px 8px 8px 14px; }
.loopx-mem li + li { border-top: 1px solid var(--dsw-alias-border-l1); }
.loopx-mem li > div { flex: 1; min-width: 0; }
.loopx-mem-text { max-height: 132px; overflow-y: auto; overflow-wrap: anywhere; white-space: pre-wrap; }
.loopx-mem small { display: block; color: var(--dsw-alias-label-tertiary); font-size: 12px; line-height: 18px; }
.loopx-mem dl { display: grid; grid-template-columns: 104px minmax(0, 1fr); gap: 4px 12px; padding: 10px 14px; font-size: 13px; }
.loopx-mem pre {
  max-height: 320px; margin: 0; padding: 10px 14px; overflow-y: auto; overflow-wrap: anywhere; white-space: pre-wrap;
  border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; font: 12px/19px ui-monospace, monospace;
}
.loopx-mem dt { color: var(--dsw-alias-label-tertiary); }
.loopx-mem dd { overflow-wrap: anywhere; }
.loopx-mem [data-tone]::before {
  content: ''; display: inline-block; width: 7px; height: 7px; margin: 0 7px 1px 0;
  border-radius: 50%; corner-shape: round; background: var(--dsw-alias-label-caption);
}
.loopx-mem [data-tone=good]::before { background: var(--dsw-alias-state-success-primary); }
.loopx-mem [data-tone=bad]::before { background: var(--dsw-alias-state-error-primary); }
.loopx-mem .loopx-mem-alert {
  padding: 2px 12px; border-left: 3px solid var(--dsw-alias-state-warn-primary); font-size: 13px; overflow-wrap: anywhere;
}
`
