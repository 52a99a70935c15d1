import { parseArgs } from 'node:util'
import { z } from 'zod'
import { GoalId } from '../../platform/loopx/binding.ts'
import { USAGE, type Verb } from './help.ts'
import { Refusal } from './refusal.ts'

/** LoopX lists 500 characters of a todo, its number and priority included. */
const MAX_TODO_CHARS = 480
const MAX_NOTE_CHARS = 2000
const MAX_OBJECTIVE_CHARS = 8000
/** Each takes a LoopX call, and DSH's shell ends a command after 60 s. */
const MAX_TODOS_AT_ONCE = 30

/** LoopX puts its texts on one line, so the same is done here before two are compared. */
const line = (maxChars: number): z.ZodType<string, string> =>
  z
    .string('is missing')
    .transform((text) => text.replace(/\s+/g, ' ').trim())
    .pipe(z.string().min(1, 'is empty').max(maxChars, `is longer than ${maxChars} characters`))
const once = <T extends z.ZodType<unknown, string>>(value: T) =>
  z
    .tuple([value], { error: ({ input }) => (input ? 'is given more than once' : 'is missing') })
    .transform(([only]) => only)

const note = once(line(MAX_NOTE_CHARS))
const todoText = line(MAX_TODO_CHARS)
const label = once(z.string().transform((text) => text.trim().replace(/^#|\.$/g, '')))
const newTodos = z
  .array(todoText, 'is missing')
  .max(MAX_TODOS_AT_ONCE, `is given over ${MAX_TODOS_AT_ONCE} times; give the rest to \`loopx-goal add\``)

// Every verb takes these, since the model makes its commands from the turn's `done` line.
const Common = z.strictObject({
  goal: once(GoalId).optional(),
  turn: once(z.string().regex(/^[\w.:-]{1,128}$/, "is not the turn's id")).optional(),
})
const Reviewed = Common.extend({ review: note.optional() })

const OPTIONS = {
  start: Common.extend({
    objective: once(line(MAX_OBJECTIVE_CHARS)),
    todo: newTodos,
    check: once(z.string().trim().max(MAX_NOTE_CHARS, `is longer than ${MAX_NOTE_CHARS} characters`)).optional(),
  }),
  done: Reviewed.extend({ todo: label, evidence: note.optional() }),
  progress: Reviewed.extend({ todo: label, note }),
  add: Common.extend({ todo: newTodos }),
  reword: Common.extend({ todo: label, text: once(todoText) }),
  drop: Reviewed.extend({ todo: label, reason: note }),
  defer: Common.extend({ todo: label, until: note }),
  ask: Common.extend({ question: once(todoText), todo: label.optional() }),
  answer: Common.extend({ text: note, question: label.optional() }),
  review: Common.extend({ text: note }),
  pause: Common,
  show: Common,
} satisfies Record<Verb, z.ZodObject>

export type Options<V extends Verb> = z.output<(typeof OPTIONS)[V]>

export const isVerb = (word: string): word is Verb => Object.hasOwn(OPTIONS, word)

export function parseOptions<V extends Verb>(verb: V, args: string[]): Options<V> {
  const schema = OPTIONS[verb]
  const names = Object.keys(schema.shape)
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string', multiple: true } as const]))
  // Not strict, which would refuse a text that starts with "-".
  const { values, positionals } = parseArgs({ args, options, strict: false })
  const unknown = Object.keys(values).find((name) => !names.includes(name))
  if (unknown) throw misuse(verb, `--${unknown} is not an option of ${verb}`)
  if (positionals.length > 0) throw misuse(verb, `"${positionals[0]}" belongs to no option; quote each text`)
  const valueless = names.find((name) => [values[name]].flat().includes(true))
  if (valueless) throw misuse(verb, `--${valueless} needs a value`)
  const parsed = schema.safeParse(values)
  if (parsed.success) return parsed.data as Options<V>
  const [issue] = parsed.error.issues
  throw misuse(verb, `--${String(issue?.path[0])} ${issue?.message}`)
}

function misuse(verb: Verb, fault: string): Refusal {
  return new Refusal(`${fault}. Nothing was changed. Usage: loopx-goal ${USAGE[verb]}`)
}
