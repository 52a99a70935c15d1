// A goal's verdict as it stands now: what the proof found, and whether its files are still those that were proved.
import type { Finding, FindingKind, Proof, Standing, Verdict } from '../wire/report/verdict.ts'
import type { Goal } from './goal.ts'

const NO_PROOF: Proof = { findings: [], notes: [], checklist: [] }

/** `isWatched`: this process has the conversation, and so will hear how a follow-up turn ends. */
export function standingOf(goal: Goal, isWatched: boolean): Standing {
  const { ended, state, verdict, carried, defaults } = goal
  if (ended?.how !== 'done' || state.reason !== 'done') return { verdict: 'not_done', ...NO_PROOF }
  const passed = defaults ? verdict?.result.outcome === 'passed' : carried?.checked === true
  const proof = verdict?.proof ?? { ...NO_PROOF, notes: passed ? [{ kind: 'exit_code_only' }] : [] }
  const isUnsure = goal.inFollowUp && !isWatched
  const findings = [...changesSince(goal, verdict?.result.time ?? ended.at, isUnsure), ...proof.findings]
  const acceptedAt =
    goal.acceptedAt && changesSince(goal, goal.acceptedAt, isUnsure).length === 0 ? goal.acceptedAt : undefined
  return { ...proof, findings, verdict: verdictFor({ ...proof, findings }, passed), acceptedAt }
}

function verdictFor({ findings, notes }: Proof, passed: boolean): Verdict {
  if (findings.length > 0) return 'needs_look'
  return passed && !notes.some(({ kind }) => kind === 'no_test_counted') ? 'checked' : 'unchecked'
}

function changesSince({ timeline }: Goal, since: number, isUnsure: boolean): Finding[] {
  const codes = timeline.slice(timeline.findLastIndex(({ time }) => time <= since) + 1).map(({ code }) => code)
  const kinds: (FindingKind | false)[] = [
    codes.includes('undone') && 'undone_since',
    (isUnsure || codes.includes('followed_up') || codes.includes('merged')) && 'changed_since',
  ]
  return kinds.flatMap((kind) => (kind ? { kind } : []))
}
