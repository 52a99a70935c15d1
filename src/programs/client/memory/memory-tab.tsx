import { Fragment, type ReactNode, useState } from 'react'
import { describePanel, type LabelledValue } from '../../../wire/memory/panel.ts'
import type { Key } from '../../../wire/memory/text.en.ts'
import type { ViewProps } from '../page.ts'
import { explainTrouble } from './call.ts'
import { Entries } from './entries.tsx'
import { Search } from './search.tsx'
import { type Tab, useAction } from './use-action.ts'
import { useOverview } from './use-overview.ts'

export function MemoryTab({ sessionId, t }: ViewProps<Key>) {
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
      {!panel && !trouble && <small>{t('loading')}</small>}
      {panel && (
        <>
          {panel.stillSent && <CompactOffer text={panel.stillSent} tab={tab} />}
          <Search tab={tab} changes={changes} />
          {panel.notes && <Entries list={panel.notes} tab={tab} canAdd />}
          {panel.prompt && (
            <section aria-label={t('promptText')}>
              <h2>{t('promptText')}</h2>
              <pre>{panel.prompt}</pre>
            </section>
          )}
          <ValueList title={t('recall')} values={panel.recall} />
          {panel.captured && <Entries list={panel.captured} tab={tab} />}
          <ValueList title={t('health')} values={panel.health}>
            <button type="button" disabled={overview.backfill.running} onClick={() => backfill.run('backfill', {})}>
              {t('backfillNow')}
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
        {tab.t(isBusy ? 'compacting' : 'compact')}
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
