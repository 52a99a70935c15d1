import { Fragment, type ReactNode, useEffect, useState } from 'react'
import { describePanel, HITS_A_PAGE, hitEntry, type LabelledValue, panelCss } from '../../../wire/memory/panel.ts'
import type { Found } from '../../../wire/memory/wire.ts'
import { MEMORY_WORDS, type MemoryWords } from '../../../wire/memory/words.ts'
import { useKept } from '../kept-state.ts'
import { addView, type Page, type ViewProps } from '../page.ts'
import { type CallResult, callHost, explainTrouble, type Tab, useAction, useOverview } from './calls.ts'
import { Entries } from './entries.tsx'

const css = `${panelCss}
.loopx-mem button {
  flex: none; height: 28px; padding: 0 10px; border: none; border-radius: 999px; corner-shape: round;
  background: none; color: var(--dsw-alias-label-tertiary); font: inherit; font-size: 13px; cursor: pointer;
}
.loopx-mem section > button, .loopx-mem-alert button { margin: 6px 0 0 5px; color: var(--dsw-alias-state-business-primary); }
.loopx-mem button:hover { background: var(--dsw-alias-interactive-bg-hover); }
.loopx-mem button[data-danger], .loopx-mem small[role=alert] { color: var(--dsw-alias-state-error-primary); }
.loopx-mem button:disabled, .loopx-mem button[aria-disabled=true] { background: none; opacity: .4; cursor: default; }
.loopx-mem :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -1px; }
.loopx-mem li { flex-wrap: wrap; justify-content: end; }
.loopx-mem li > div { flex-basis: 220px; }
.loopx-mem li > small { flex-basis: 100%; }
.loopx-mem li[data-context] .loopx-mem-text { color: var(--dsw-alias-label-tertiary); }
.loopx-mem small [data-tone] { margin-left: 10px; white-space: nowrap; }
.loopx-mem section > small { margin: 6px 0 0 15px; }
.loopx-mem mark {
  border-radius: 3px; color: inherit;
  background: color-mix(in srgb, var(--dsw-alias-state-warn-primary) 30%, transparent);
}
.loopx-mem-alert button { margin-left: -10px; display: block; }
.loopx-mem form { display: flex; flex: 1; flex-wrap: wrap; align-items: center; gap: 6px 4px; }
.loopx-mem section > form { margin-bottom: 10px; }
.loopx-mem form label { display: flex; flex: 1; align-items: center; gap: 8px; font-size: 13px; color: var(--dsw-alias-label-secondary); }
.loopx-mem form small { flex-basis: 100%; }
.loopx-mem form button[type=submit] { color: var(--dsw-alias-state-business-primary); }
.loopx-mem textarea, .loopx-mem select {
  box-sizing: border-box; border: 1px solid var(--dsw-alias-border-l3); border-radius: 8px;
  background: none; color: var(--dsw-alias-label-primary); font: inherit;
}
.loopx-mem textarea { width: 100%; padding: 6px 10px; resize: vertical; }
.loopx-mem select { max-width: 220px; height: 28px; padding: 0 4px; }
.loopx-mem option { background: Canvas; color: CanvasText; }
.loopx-mem section > header { display: flex; align-items: baseline; justify-content: space-between; }
.loopx-mem section > header button { color: var(--dsw-alias-state-business-primary); }
.loopx-mem-search { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 14px; }
.loopx-mem-search > input {
  box-sizing: border-box; flex: 1 1 200px; min-width: 0; height: 36px; padding: 0 14px;
  border: 1px solid var(--dsw-alias-border-l3); border-radius: 12px; background: none; color: inherit; font: inherit;
}
.loopx-mem-search > input::placeholder { color: var(--dsw-alias-label-tertiary); }
.loopx-mem-search label {
  display: flex; align-items: center; gap: 6px; color: var(--dsw-alias-label-secondary); font-size: 13px; cursor: pointer;
}
.loopx-mem-search label input { margin: 0; accent-color: var(--dsw-alias-state-business-primary); }
`

export function addMemoryTab(page: Page): void {
  addView(page, {
    id: 'loopx-memory',
    slot: 'conversation.view',
    // DSH's own Chat is 0, and Trajectory 10.
    order: 30,
    label: (t) => t.tab,
    words: MEMORY_WORDS,
    css,
    component: MemoryTab,
  })
}

function MemoryTab({ sessionId, t }: ViewProps<MemoryWords>) {
  const { overview, trouble, refresh } = useOverview(sessionId)
  const [changes, setChanges] = useState(0)

  function changed(): void {
    setChanges((n) => n + 1)
    refresh()
  }
  const tab = { sessionId, t, changed }
  const backfill = useAction(tab)

  const panel = overview && describePanel(overview, t)
  const alerts = [...(trouble ? [explainTrouble(trouble, t)] : []), ...(panel?.alerts ?? [])]
  return (
    <div className="loopx-mem">
      {alerts.map((alert) => (
        <p key={alert} className="loopx-mem-alert" role="status">
          {alert}
        </p>
      ))}
      {!panel && !trouble && <small>{t.loading}</small>}
      {panel && (
        <>
          {panel.stillSent && <CompactOffer text={panel.stillSent} tab={tab} />}
          <Search tab={tab} changes={changes} />
          {panel.notes && <Entries name="notes" list={panel.notes} tab={tab} canAdd />}
          {panel.prompt && (
            <section aria-label={t.promptText}>
              <h2>{t.promptText}</h2>
              <pre>{panel.prompt}</pre>
            </section>
          )}
          <ValueList title={t.recall} values={panel.recall} />
          {panel.captured && <Entries name="captured" list={panel.captured} tab={tab} />}
          <ValueList title={t.health} values={panel.health}>
            <button type="button" disabled={overview.backfill.running} onClick={() => backfill.run('backfill', {})}>
              {t.backfillNow}
            </button>
            {backfill.problem && <small role="alert">{backfill.problem}</small>}
          </ValueList>
        </>
      )}
    </div>
  )
}

function CompactOffer({ text, tab }: { text: string; tab: Tab }) {
  const { isBusy, problem, run } = useAction(tab)
  return (
    <div className="loopx-mem-alert" role="status">
      {text}
      <button type="button" aria-disabled={isBusy} onClick={() => run('compact', {})}>
        {isBusy ? tab.t.compacting : tab.t.compact}
      </button>
      {problem && <small role="alert">{problem}</small>}
    </div>
  )
}

function ValueList({ title, values, children }: { title: string; values: LabelledValue[]; children?: ReactNode }) {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <dl>
        {values.map(({ label, value, tone }) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd data-tone={tone}>{value}</dd>
          </Fragment>
        ))}
      </dl>
      {children}
    </section>
  )
}

const SETTLE_MS = 250
const MAX_QUERY_CHARS = 20_000

/** `changes` counts the changes to the store, so that the results follow. */
export function Search({ tab, changes }: { tab: Tab; changes: number }) {
  const { sessionId, t } = tab
  const [typed, setTyped] = useKept(`${sessionId} query`, '')
  const [allProjects, setAllProjects] = useKept(`${sessionId} all projects`, false)
  const [found, setFound] = useState<CallResult<Found>>()
  const [limit, setLimit] = useState(HITS_A_PAGE)
  const query = typed.trim()

  // biome-ignore lint/correctness/useExhaustiveDependencies: a change to the store repeats the search
  useEffect(() => {
    if (!query) return setFound(undefined)
    let isCurrent = true
    const timer = setTimeout(async () => {
      const result = await callHost('search', { sessionId, query, allProjects, limit })
      if (isCurrent) setFound(result)
    }, SETTLE_MS)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [sessionId, query, allProjects, limit, changes])

  const entries = found?.value?.hits.map((hit) => hitEntry(hit, t)) ?? []
  const empty = found?.trouble ? explainTrouble(found.trouble, t) : found ? t.noResults : t.searching
  const rest = found?.value?.rest
  const footer = (
    <>
      {rest === 'capped' && <small>{t.cappedHits(entries.length)}</small>}
      {rest === 'more' && (
        <button type="button" onClick={() => setLimit(entries.length + HITS_A_PAGE)}>
          {t.moreHits}
        </button>
      )}
      {found?.trouble && (
        <button type="button" onClick={tab.changed}>
          {t.retry}
        </button>
      )}
    </>
  )
  return (
    <>
      <div className="loopx-mem-search">
        <input
          type="search"
          aria-label={t.search}
          placeholder={t.searchHint}
          maxLength={MAX_QUERY_CHARS}
          value={typed}
          onChange={(event) => {
            setTyped(() => event.target.value)
            setLimit(HITS_A_PAGE)
          }}
        />
        <label>
          <input
            type="checkbox"
            checked={allProjects}
            onChange={(event) => setAllProjects(() => event.target.checked)}
          />
          {t.allProjects}
        </label>
      </div>
      {query && <Entries name="results" list={{ title: t.results, entries, empty }} tab={tab} footer={footer} />}
    </>
  )
}
