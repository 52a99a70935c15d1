import { join } from 'node:path'
import { isRoot, liveAgent, liveAgents } from '../../platform/host/loop/agents.ts'
import { type Assembling, followPrompt, type Opening, type Section } from '../../platform/host/prompt/system-prompt.ts'
import { registerTool } from '../../platform/host/prompt/tools.ts'
import type { Context, Session } from '../../platform/host/types.ts'
import type { RecallStatus } from '../../wire/memory/wire.ts'
import { placesOf } from '../settings.ts'
import type { Memory } from '../worker.ts'
import { Choice, type Recalled } from './choice.ts'
import { Promotion } from './promotion.ts'
import { contentsOf } from './section.ts'
import { memoryTool } from './tool.ts'

const SECTION = 'loopx:recall'

/** Totals since the row started, under the names of the status route's `extras.sessionMemory`. */
export interface RecallCounters {
  /** Turns whose system prompt carried recalled text. */
  injected: number
  /** Turns whose system prompt carried none. */
  skipped: number
  /** Injected turns in which a budget cut something. */
  truncated: number
  lastBytes: number
  lastSession: string | null
  /** The folder of the conversations' notes. */
  dir: string
  maxBytes: number
  /** Live conversations whose recalled text is held in memory. */
  cached: number
}

export interface RecallDescription extends RecallStatus {
  /** What the latest step had in its prompt. */
  section: Recalled | null
}

export interface RecallState {
  /** For when a setting has changed. */
  followPromptIfNeeded(): void
  counters(): RecallCounters
  describe(sessionId: string): RecallDescription
}

interface Live {
  opening: Opening
  choice: Choice
  promotion: Promotion
}

type Totals = Pick<RecallCounters, 'injected' | 'skipped' | 'truncated' | 'lastBytes' | 'lastSession'>

/** Adds recall and other plugins' carriers to the system prompt, and gives the model its `memory` tool. */
export function addRecall(ctx: Context, memory: Memory): RecallState {
  const { settings, breakers } = memory
  const all = new WeakMap<Session, Live>()
  const totals: Totals = { injected: 0, skipped: 0, truncated: 0, lastBytes: 0, lastSession: null }

  function liveOf(session: Session, opening: Opening): Live {
    const live = all.get(session) ?? { opening, choice: new Choice(memory, session), promotion: new Promotion() }
    live.opening = opening
    all.set(session, live)
    return live
  }

  async function lastSection(step: Assembling): Promise<Section> {
    const { agent, opening, startsTurn } = step
    const { choice } = liveOf(agent.session, opening)
    if (settings.recall === 'off' || !isRoot(agent.session)) return { name: SECTION, text: '' }
    if (opening !== 'never') await choice.update(step)
    const recalled = opening === 'never' ? undefined : choice.recalled
    if (startsTurn) countTurn(totals, agent.id, recalled)
    return { name: SECTION, text: recalled?.text ?? '' }
  }

  function describe(sessionId: string): RecallDescription {
    const session = liveAgent(ctx, sessionId)?.session
    const live = session && all.get(session)
    const prompt = settings.recall === 'off' ? 'off' : promptStateOf(session, live)
    const recalled = prompt === 'recalled' ? live?.choice.recalled : undefined
    return {
      mode: settings.recall,
      prompt,
      contents: contentsOf(recalled?.text ?? '', recalled?.truncated ?? false),
      section: recalled ?? null,
      promotion: settings.promoteSnapshots ? (live?.promotion.route ?? 'waiting') : 'off',
      carriers: live?.promotion.senders ?? [],
      changingCarriers: live?.promotion.changing ?? [],
    }
  }

  if (settings.recall === 'off') breakers.setState('recall', 'disabled')
  let isFollowing = false
  function followPromptIfNeeded(): void {
    if (isFollowing || (settings.recall === 'off' && !settings.promoteSnapshots)) return
    isFollowing = true
    followPrompt(ctx, {
      lastSection,
      entering: (step) =>
        settings.promoteSnapshots ? liveOf(step.agent.session, step.opening).promotion.enter(step) : step.messages,
      started: (session) => all.get(session)?.promotion.started(),
    })
  }
  followPromptIfNeeded()
  registerTool(ctx, memoryTool(memory))

  return {
    describe,
    followPromptIfNeeded,
    counters: () => ({
      ...totals,
      dir: join(placesOf(settings).storeRoot, 'sessions'),
      maxBytes: settings.sessionInjectMax,
      cached: liveAgents(ctx).filter(({ session }) => all.get(session)?.choice.recalled).length,
    }),
  }
}

function countTurn(totals: Totals, sessionId: string, recalled: Recalled | undefined): void {
  if (!recalled?.text) {
    totals.skipped += 1
    return
  }
  totals.injected += 1
  if (recalled.truncated) totals.truncated += 1
  totals.lastBytes = Buffer.byteLength(recalled.text)
  totals.lastSession = sessionId
}

function promptStateOf(session: Session | undefined, live: Live | undefined): RecallDescription['prompt'] {
  if (session && !isRoot(session)) return 'subagent'
  if (!live) return 'waiting'
  if (live.opening === 'never') return 'dropped'
  if (!live.choice.recalled) return live.choice.asking ? 'waiting' : 'unavailable'
  return live.choice.recalled.text ? 'recalled' : 'empty'
}
