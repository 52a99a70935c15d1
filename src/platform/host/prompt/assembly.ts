import type { Agent, Context } from '../types.ts'

export interface Section {
  name: string
  text: string
}

/** DSH's system prompt for one step, before it is rendered. */
export interface Assembly {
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
export const TRIAL = Symbol('trial assembly')

export interface AssembleContext {
  agent?: Agent
  scope?: unknown
  signal?: AbortSignal
  [TRIAL]?: { returned?: Assembly }
}

const TRIAL_SECTION = 'loopx:trial'

/** Later hosts sort sections by `order` and log it, so a section without one fails the turn. Older ones ignore it. */
const LAST = Number.MAX_SAFE_INTEGER

/** Whether DSH logs each section by itself. It then keeps one that is merely left out, and withdraws one that is empty. */
export function logsSections({ sections }: Assembly): boolean {
  return sections.some(({ order }) => order !== undefined)
}

/** A copy that we may edit, since another plugin's result may be frozen or shared. */
export function editableCopy(assembly: Assembly): Assembly {
  return { ...assembly, sections: [...assembly.sections], variables: { ...assembly.variables } }
}

/** Adds a section at `index`, under the first free one of `name`, `name2`, `name3`, ... */
export function insertSection({ sections, variables }: Assembly, { name, text }: Section, index: number): void {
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
export function answerTrial(trial: { returned?: Assembly }, assembly: Assembly): Assembly {
  trial.returned = editableCopy(assembly)
  trial.returned.sections.push({ name: TRIAL_SECTION, order: LAST, text: '' })
  return trial.returned
}

/** DSH drops added sections after the last hook and says nothing, so the only way to know is to try one. */
export async function findOpening(ctx: Context, context: AssembleContext): Promise<Opening> {
  const prompt = ctx.get('systemPrompt') as { assemble(context: AssembleContext): Promise<Assembly> }
  const trial: { returned?: Assembly } = {}
  const { sections, variables, systemUpdates } = await prompt.assemble({ ...context, [TRIAL]: trial })
  if (!sections.some(({ name }) => name === TRIAL_SECTION)) return 'never'
  const shared = sections === trial.returned?.sections && variables === trial.returned.variables
  return shared && !Object.isFrozen(sections) && systemUpdates === undefined ? 'step' : 'assembly'
}
