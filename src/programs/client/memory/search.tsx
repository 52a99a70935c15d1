import { useEffect, useState } from 'react'
import { HITS_A_PAGE, hitEntry } from '../../../wire/memory/panel.ts'
import type { Found } from '../../../wire/memory/wire.ts'
import { type CallResult, callHost, explainTrouble, type Tab } from './calls.ts'
import { Entries } from './entries.tsx'

const SETTLE_MS = 250
const MAX_QUERY_CHARS = 20_000

/** `changes` counts the changes to the store, so that the results follow. */
export function Search({ tab, changes }: { tab: Tab; changes: number }) {
  const { sessionId, t } = tab
  const [typed, setTyped] = useState('')
  const [allProjects, setAllProjects] = useState(false)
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
            setTyped(event.target.value)
            setLimit(HITS_A_PAGE)
          }}
        />
        <label>
          <input type="checkbox" checked={allProjects} onChange={(event) => setAllProjects(event.target.checked)} />
          {t.allProjects}
        </label>
      </div>
      {query && <Entries list={{ title: t.results, entries, empty }} tab={tab} footer={footer} />}
    </>
  )
}
