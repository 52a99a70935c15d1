import { asFailure } from '../../../wire/failure.ts'
import type { StepDecision } from '../loop/activity.ts'
import { guarded, say } from '../row.ts'
import type { Agent, Context, Message, Session, SessionEvent } from '../types.ts'
import {
  type AssembleContext,
  type Assembly,
  answerTrial,
  editableCopy,
  findOpening,
  insertSection,
  logsSections,
  type Opening,
  type Section,
  TRIAL,
} from './assembly.ts'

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
export interface PromptListener {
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

interface PreStep {
  agent: Agent
  step: number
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

  async function preStep({ agent, step }: PreStep, next: () => Promise<StepDecision>): Promise<StepDecision> {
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
      const { messages } = decision
      return {
        ...decision,
        messages: listener.entering({ agent, opening, startsTurn: step === 1, messages, addSection }),
      }
    } catch (error) {
      say(`Promoting a plugin's context: ${asFailure(error).line}`)
      return decision
    }
  }

  let stops: (() => void)[] = []
  /** Only the outermost hook sees what all the others add, and a plugin that loads later would get outside ours. */
  function goOutermost(): void {
    for (const stop of stops) stop()
    stops = [
      ctx.on('system-prompt/assemble', assemble, { prepend: true }),
      ctx.on('agent/pre-step', preStep, { prepend: true }),
    ]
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
