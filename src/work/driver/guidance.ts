// Leads the model to `loopx-goal` in the turns that the person starts. LoopX's skill is left as it is.
import type { Step } from '../../platform/host/loop/activity.ts'
import { isTyped } from '../../platform/host/loop/messages.ts'
import type { Notice } from '../../platform/host/loop/step-notices.ts'
import { invokesSkill } from '../../platform/host/prompt/skills.ts'
import type { Message } from '../../platform/host/types.ts'
import { allowsShortWay } from '../../platform/loopx/differences.ts'
import { isShortWay } from '../../platform/loopx/short-way.ts'
import type { Runtime } from '../../platform/runtime/types.ts'
import type { Gate } from '../../turns/gate.ts'
import { goalStanding, isGoalUnderWay } from '../../turns/goal-span.ts'
import type { Subject } from '../../turns/proposals.ts'

const INSTEAD =
  "In this DSH, goals are run with `loopx-goal`, in place of the loopx skill's steps: run no `loopx` command."
const AMEND = '`add --todo TEXT`, `reword --todo N --text TEXT` and `drop --todo N --reason TEXT`'

const START: Notice = {
  summary: 'How to start a goal',
  text: `${INSTEAD} Take at most a quick look at the project, plan, run this once, and end your turn without doing the todos:

loopx-goal start --objective 'the task, as it was given' --todo 'first step' --todo 'next step' --check 'the test command'

Each todo then gets an automatic turn of its own, so make it a real piece of work with its own checking: a small task needs one to three, and no todo only to look or to verify. Give --check only if the project has a test or build command that must pass at the end; it cannot be changed later. If the person gave no task, run \`loopx-goal show\` instead.`,
}

const AMENDMENT: Notice = {
  summary: 'How to amend the goal',
  text: `${INSTEAD} This conversation's goal is under way, and this message amends it. \`loopx-goal show\` lists its todos; change them with ${AMEND}. Then end your turn: the goal goes on by itself.`,
}

const WHILE_UNDER_WAY: Notice = {
  summary: 'A goal is under way',
  text: `A goal is under way, and goes on by itself after this turn. If this message changes it, use \`loopx-goal\` with ${AMEND}. If the person wants it stopped or given up, run \`loopx-goal pause\`.`,
}

const WHILE_ASKING: Notice = {
  summary: 'The goal waits for an answer',
  text: `The goal waits for the person's answer to a question (\`loopx-goal show\` gives it). If this message answers it, run \`loopx-goal answer --text 'their answer'\`. If it changes the plan, use ${AMEND}. Then end your turn: the goal goes on by itself.`,
}

export class Guidance {
  readonly #gate: Pick<Gate, 'get'>
  readonly #runtime: Runtime
  readonly #offersShortWay: boolean
  /** For each conversation, the last invocation that the model was guided on. */
  readonly #guided = new WeakMap<Subject, number>()

  constructor(gate: Pick<Gate, 'get'>, runtime: Runtime, offersShortWay: boolean) {
    this.#gate = gate
    this.#runtime = runtime
    this.#offersShortWay = offersShortWay
  }

  /** It goes by the journal: the person's message does not wait for LoopX. */
  async noticeFor({ agent }: Step, entering: readonly Message[]): Promise<Notice | undefined> {
    const subject = this.#gate.get(agent.id)
    if (!subject) return undefined
    const goal = goalUnderWay(subject)
    if (goal === 'loopx-way') return undefined
    const invoked = this.#justLoadedSkill(subject) || entering.some(({ source }) => invokesSkill(source, 'loopx'))
    if (!invoked && !entering.some(({ source }) => isTyped(source))) return undefined
    if (goal === 'asking') return WHILE_ASKING
    if (goal === 'running') return invoked ? AMENDMENT : WHILE_UNDER_WAY
    return invoked && this.#offersShortWay && allowsShortWay((await this.#runtime.versions()).loopx) ? START : undefined
  }

  #justLoadedSkill(subject: Subject): boolean {
    const { invoked, open } = subject.history
    if (!invoked || invoked.typed || this.#guided.get(subject) === invoked.seq) return false
    this.#guided.set(subject, invoked.seq)
    return invoked.seq > (open?.start.seq ?? 0)
  }
}

function goalUnderWay(subject: Subject): 'running' | 'asking' | 'loopx-way' | undefined {
  const { goal } = subject.journal
  if (!goal || !isGoalUnderWay(subject)) return undefined
  if (!isShortWay(goal)) return 'loopx-way'
  return goalStanding(subject) === 'needs_gate' ? 'asking' : 'running'
}
