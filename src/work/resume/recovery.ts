// Saves a goal's failing request: with another model while its own is down, or by compacting its context.
import type { Goals } from '../../goal/service.ts'
import { isTyped } from '../../platform/host/loop/messages.ts'
import type { FailedRequest, RequestConfig, Route } from '../../platform/host/loop/requests.ts'
import {
  canReroute,
  compactForOverflow,
  recoverRequests,
  routeRequests,
  SWITCH_FAILED,
  selectModels,
} from '../../platform/host/loop/requests.ts'
import { offersModel } from '../../platform/host/profile.ts'
import { say } from '../../platform/host/row.ts'
import type { Context } from '../../platform/host/types.ts'
import type { EndedTurn, Turn } from '../../turns/history.ts'
import type { Marks } from '../../turns/journal.ts'
import type { Subject } from '../../turns/proposals.ts'
import type { Cause } from '../../wire/reasons/table.ts'
import { diagnose } from './diagnosis/index.ts'
import { lastFailure } from './policy.ts'
import type { Settings } from './settings.ts'

type Switch = NonNullable<Marks['fallback']>

const PROVIDER_IS_DOWN: Cause[] = ['rate_limit', 'overload', 'network', 'balance', 'listed', 'usage_window']

interface InTurn {
  /** Where the last request went. */
  config: RequestConfig
  /** The switch that was set aside to try the goal's own model again. */
  probing?: Switch | undefined
  /** Every fallback has failed, so the turn ends with its own model's error. */
  exhausted?: boolean
  /** It fails so that the next turn can have another model. */
  makesWay?: boolean
}

const sameRoute = (a: Route, b: Route | undefined): boolean => a.provider === b?.provider && a.model === b.model

/** Also with no `fallbackModels`, to undo a switch that was made while there were some. */
export function addFallback(ctx: Context, goals: Goals, settings: Settings): void {
  const { gate } = goals
  const turns = new WeakMap<Subject, InTurn & { turn: Turn }>()

  /** A turn in which the person wrote is theirs, and gets the model that they chose. */
  function runsUnattended({ id, history }: Subject): boolean {
    return goals.keeperOf(id)?.inGoalTurn === true && !history.open?.typed
  }

  /** `isPersons`: their message is entering the turn, and is not in the log yet. */
  function chooseRoute(subject: Subject, proposed: RequestConfig, isPersons: boolean): RequestConfig {
    const turn = subject.history.open
    if (!turn) return proposed
    const known = turns.get(subject)
    const { fallback } = subject.journal.marks
    const exhausted = fallback !== undefined && !fallback.route
    const state = known?.turn === turn ? known : { turn, config: proposed, exhausted }
    turns.set(subject, state)
    const unattended = !isPersons && runsUnattended(subject)
    state.config = choose(subject, proposed, state, { opensTurn: known !== state && !known?.makesWay, unattended })
    return state.config
  }

  function choose(
    subject: Subject,
    proposed: RequestConfig,
    state: InTurn,
    { opensTurn, unattended }: { opensTurn: boolean; unattended: boolean },
  ): RequestConfig {
    const { journal } = subject
    const { fallback } = journal.marks
    if (!fallback) return proposed
    const { own, route, tryOwnAt } = fallback
    const routes = routesFor(own)
    const personChoseAnother = ![own, route, ...routes].some((each) => sameRoute(proposed, each))
    const stays = route && routes.some((each) => sameRoute(each, route)) && unattended && !personChoseAnother
    if (stays && !(opensTurn && Date.now() >= tryOwnAt)) return { ...route }

    journal.mark({ fallback: undefined })
    if (stays) state.probing = fallback
    else journal.record('own_model')
    return personChoseAnother || sameRoute(proposed, own) ? proposed : own
  }

  function probeSucceeded(subject: Subject): void {
    const state = turns.get(subject)
    if (!state?.probing) return
    state.probing = undefined
    subject.journal.record('own_model')
  }

  /** One request is enough to know, so DSH's retries are not waited for. */
  function probeFailed(subject: Subject | undefined, request: FailedRequest): boolean {
    const state = subject && turns.get(subject)
    if (!subject || !state?.probing || state.turn !== subject.history.open) return false
    subject.journal.mark({ fallback: { ...state.probing, tryOwnAt: nextTry(request) } })
    state.probing = undefined
    return true
  }

  async function switchOver(subject: Subject | undefined, request: FailedRequest): Promise<boolean> {
    const state = subject && turns.get(subject)
    if (!subject || !state || state.exhausted || !runsUnattended(subject)) return false
    const present = subject.journal.marks.fallback
    if (!present && !hasFailedLongEnough(subject, request)) return false
    const own = present?.own ?? state.config
    const route = await nextOffered(own, present?.route)
    if (!route && !present) return false
    state.exhausted = !route
    subject.journal.mark({ fallback: { own, route, tryOwnAt: present?.tryOwnAt ?? nextTry(request) } })
    if (route) subject.journal.record('fallback_model')
    return true
  }

  function hasFailedLongEnough(subject: Subject, { error }: FailedRequest): boolean {
    const { retryablePatterns, fallbackAfterMs } = settings
    const { cause } = diagnose(error, retryablePatterns, Date.now())
    const before = lastFailure(subject, settings)
    const failingMs = before ? before.outageMs + before.waitMs : 0
    return cause === 'usage_window' || (PROVIDER_IS_DOWN.includes(cause) && failingMs >= fallbackAfterMs)
  }

  function nextTry({ error }: FailedRequest): number {
    const { retryablePatterns, fallbackAfterMs } = settings
    return diagnose(error, retryablePatterns, Date.now()).resetAt ?? Date.now() + fallbackAfterMs
  }

  async function nextOffered(own: Route, failed: Route | undefined): Promise<Route | undefined> {
    const routes = routesFor(own)
    for (const route of routes.slice(routes.findIndex((each) => sameRoute(each, failed)) + 1)) {
      if (await offersModel(ctx, route)) return route
      say(`fallbackModels names ${route.provider}/${route.model}, which DSH does not offer. It is passed over.`)
    }
    return undefined
  }

  function routesFor(own: Route): Route[] {
    const routes = settings.fallbackModels.map(({ provider = own.provider, model }) => ({ provider, model }))
    return routes.filter(
      (route, index) => !sameRoute(route, own) && routes.findIndex((each) => sameRoute(each, route)) === index,
    )
  }

  /** Where DSH cannot repeat a request with another model, the turn fails and the next one has it. */
  async function switchNextTurn(subject: Subject | undefined, request: FailedRequest): Promise<boolean> {
    const state = subject && turns.get(subject)
    if (state) state.makesWay = probeFailed(subject, request) || (await switchOver(subject, request))
    return false
  }

  function turnEnded(subject: Subject, { ending, end }: EndedTurn): void {
    if (ending.kind === 'completed') probeSucceeded(subject)
    if (ending.kind !== 'error') return
    const { journal, history } = subject
    const { fallback, switchSeqs = [] } = journal.marks
    const doesNotFit = fallback?.route !== undefined && ending.error.code === SWITCH_FAILED
    if (doesNotFit) journal.mark({ fallback: { ...fallback, route: undefined } })
    if (!doesNotFit && !turns.get(subject)?.makesWay) return
    const counting = switchSeqs.filter((seq) => history.setbacks.some((setback) => setback.seq === seq))
    journal.mark({ switchSeqs: [...counting, end.seq] })
  }

  routeRequests(ctx, (agent, config, step) => {
    const subject = gate.get(agent.id)
    if (subject && step > 1) probeSucceeded(subject)
    return subject && canReroute(agent) ? chooseRoute(subject, config, false) : config
  })
  selectModels(ctx, (agent, current, { source }) => {
    const subject = gate.get(agent.id)
    return subject ? chooseRoute(subject, current, isTyped(source)) : current
  })
  recoverRequests(ctx, {
    beforeRetries: async (request) => canReroute(request.agent) && probeFailed(gate.get(request.agent.id), request),
    afterRetries: (request) =>
      (canReroute(request.agent) ? switchOver : switchNextTurn)(gate.get(request.agent.id), request),
  })
  ctx.effect(() => gate.on('turnEnded', turnEnded))
}

/** DSH compacts by itself for this code. */
const KNOWN_TO_DSH = 'CONTEXT_WINDOW_EXCEEDED'

/** Compacts a goal's context for an overflow that DSH takes for something else, such as one that is sent as a 500. */
export function compactOverflows(ctx: Context, goals: Goals): void {
  /** How many calls each turn had made at its last try. Another needs some work in between. */
  const triedAt = new WeakMap<Turn, number>()
  recoverRequests(ctx, {
    async beforeRetries(request) {
      const keeper = goals.keeperOf(request.agent.id)
      const turn = keeper?.inGoalTurn ? keeper.conversation.history.open : undefined
      const overflowed =
        request.error.code !== KNOWN_TO_DSH && diagnose(request.error, [], Date.now()).cause === 'context'
      if (!turn || !overflowed || triedAt.get(turn) === turn.calls.length) return false
      triedAt.set(turn, turn.calls.length)
      const compacted = await compactForOverflow(ctx, request)
      if (compacted) keeper?.conversation.journal.record('compacted')
      return compacted
    },
  })
}
