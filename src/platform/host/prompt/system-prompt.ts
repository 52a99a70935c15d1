// Adds text to the system prompt that DSH assembles for each step.

import { asFailure } from '../../../wire/failure.ts'
import { beforeSteps, type NextHook, type Step, type StepDecision } from '../loop/activity.ts'
import { guarded, say } from '../row.ts'
import type { Agent, Context, Message, Session, SessionEvent } from '../types.ts'

export interface Section {
  name: string
  text: string
}

/** DSH's system prompt for one step, before it is rendered. */
interface Assembly {
  sections: (Section & { order?: number })[]
  variables: Record<string, string | undefined>
  /** Only on hosts that fix the prompt's text during assembly. */
  systemUpdates?: unknown
}

/**
 * Until when a section can join an agent's prompt: `step` is until the step starts, `assembly` only while DSH
 * assembles it, and `never` is a preset with a complete prompt of its own.
 */
export type Opening = 'step' | 'assembly' | 'never'

/** In an assemble context: the assembly that our hook returned to `findOpening`. */
const TRIAL = Symbol('trial assembly')

interface AssembleContext {
  agent?: Agent
  scope?: unknown
  signal?: AbortSignal
  [TRIAL]?: { returned?: Assembly }
}

const TRIAL_SECTION = 'loopx:trial'

/** Later hosts sort sections by `order` and log it, so a section without one fails the turn. Older ones ignore it. */
const LAST = Number.MAX_SAFE_INTEGER

/** Whether DSH logs each section by itself. It then keeps one that is merely left out, and withdraws one that is empty. */
function logsSections({ sections }: Assembly): boolean {
  return sections.some(({ order }) => order !== undefined)
}

/** A copy that we may edit, since another plugin's result may be frozen or shared. */
function editableCopy(assembly: Assembly): Assembly {
  return { ...assembly, sections: [...assembly.sections], variables: { ...assembly.variables } }
}

/** Adds a section at `index`, under the first free one of `name`, `name2`, `name3`, ... */
function insertSection({ sections, variables }: Assembly, { name, text }: Section, index: number): void {
  // DSH expands `{{x}}` in a section, on older hosts whatever the section asks for, but never in a variable's value.
  const variable = firstFree('loopx_text', (taken) => Object.hasOwn(variables, taken))
  variables[variable] = text
  const free = firstFree(name, (taken) => sections.some((section) => section.name === taken))
  sections.splice(index, 0, { name: free, order: LAST, text: `{{${variable}}}` })
}

function firstFree(name: string, isTaken: (name: string) => boolean): string {
  let free = name
  for (let suffix = 2; isTaken(free); suffix += 1) free = `${name}${suffix}`
  return free
}

/** Our hook's answer to `findOpening`. It stands in for the other plugins' hooks, which may be slow or keep state. */
function answerTrial(trial: { returned?: Assembly }, assembly: Assembly): Assembly {
  trial.returned = editableCopy(assembly)
  trial.returned.sections.push({ name: TRIAL_SECTION, order: LAST, text: '' })
  return trial.returned
}

/** DSH drops added sections after the last hook and says nothing, so the only way to know is to try one. */
async function findOpening(ctx: Context, context: AssembleContext): Promise<Opening> {
  const prompt = ctx.get('systemPrompt') as { assemble(context: AssembleContext): Promise<Assembly> }
  const trial: { returned?: Assembly } = {}
  const { sections, variables, systemUpdates } = await prompt.assemble({ ...context, [TRIAL]: trial })
  if (!sections.some(({ name }) => name === TRIAL_SECTION)) return 'never'
  const shared = sections === trial.returned?.sections && variables === trial.returned.variables
  return shared && !Object.isFrozen(sections) && systemUpdates === undefined ? 'step' : 'assembly'
}

export interface Assembling {
  agent: Agent
  opening: Opening
  startsTurn: boolean
  /** What the step took from the inbox. */
  claimed: readonly Message[]
  signal: AbortSignal | undefined
}

export interface Entering {
  agent: Agent
  opening: Opening
  startsTurn: boolean
  /** The step's messages once every other plugin has had its say. */
  messages: readonly Message[]
  /** Adds a section ahead of the last one. It takes effect only where `opening` is `step`. */
  addSection(section: Section): void
}

/** A fault in any of these is printed, and the step goes on as if we were not there. */
interface PromptListener {
  /** Asked at every step. Its text is empty when there is nothing to say. */
  lastSection(step: Assembling): Promise<Section>
  /** Returns the messages that the step is to have. Not called for a rejected step. */
  entering(step: Entering): readonly Message[]
  /** The step that last entered goes to the model. One with no messages may not. */
  started(session: Session): void
}

interface Progress {
  startsTurn: boolean
  claimed: Message[]
  opening?: Opening | undefined
  assembled?: { assembly: Assembly; opening: Opening; ownSections: number }
}

/** Lets `listener` add text to every agent's system prompt. Any text is safe, `{{...}}` included. */
export function followPrompt(ctx: Context, listener: PromptListener): void {
  const progress = new WeakMap<Session, Progress>()
  const progressOf = (session: Session): Progress => {
    const known = progress.get(session) ?? { startsTurn: true, claimed: [] }
    progress.set(session, known)
    return known
  }

  async function assemble(given: Assembly, context: AssembleContext, next: () => Promise<Assembly>): Promise<Assembly> {
    const { agent, signal, [TRIAL]: trial } = context
    if (trial) return answerTrial(trial, given)
    if (!agent) return next()
    const state = progressOf(agent.session)
    const { startsTurn } = state
    const claimed = state.claimed.splice(0)
    state.startsTurn = false
    // Outside the `try`: another plugin's fault is DSH's to report.
    const theirs = await next()
    try {
      state.opening ??= await findOpening(ctx, context).catch(() => undefined)
      const opening = state.opening ?? 'assembly'
      const last = await listener.lastSection({ agent, opening, startsTurn, claimed, signal })
      const assembly = editableCopy(theirs)
      const isAdded = last.text !== '' || logsSections(theirs)
      if (isAdded) insertSection(assembly, last, assembly.sections.length)
      state.assembled = { assembly, opening, ownSections: isAdded ? 1 : 0 }
      return assembly
    } catch (error) {
      say(`Adding to the system prompt: ${asFailure(error).line}`)
      return theirs
    }
  }

  async function preStep({ agent, step }: Step, next: NextHook): Promise<StepDecision> {
    const state = progressOf(agent.session)
    // Taken now, because another plugin's hook may assemble a prompt for its own use.
    const { assembled } = state
    delete state.assembled
    const decision = await next()
    // No `await` from here on: the gate's last check of an automatic turn has just been made.
    try {
      if (decision.kind === 'reject') return decision
      const addSection = (section: Section): void => {
        if (!assembled) return
        insertSection(assembled.assembly, section, assembled.assembly.sections.length - assembled.ownSections)
      }
      const opening = assembled?.opening ?? 'assembly'
      const entering = { agent, opening, startsTurn: step === 1, messages: decision.messages, addSection }
      return { ...decision, messages: listener.entering(entering) }
    } catch (error) {
      say(`Promoting a plugin's context: ${asFailure(error).line}`)
      return decision
    }
  }

  let stops: (() => void)[] = []
  /** Only the outermost hook sees what all the others add, and a plugin that loads later would get outside ours. */
  function goOutermost(): void {
    for (const stop of stops) stop()
    stops = [ctx.on('system-prompt/assemble', assemble, { prepend: true }), beforeSteps(ctx, preStep)]
  }

  function logged(session: Session, { type }: SessionEvent): void {
    if (type === 'step/start') listener.started(session)
    if (type !== 'turn/start') return
    progress.set(session, { startsTurn: true, claimed: [] })
    goOutermost()
  }

  function claimed({ agent, message }: { agent: Agent; message: Message }): void {
    progressOf(agent.session).claimed.push(message)
  }

  goOutermost()
  ctx.on('session/event', guarded('session/event', logged))
  ctx.on('agent/inbox/claimed', guarded('agent/inbox/claimed', claimed))
}
