// The verbs of `loopx-goal`: how each is typed, what it means, and the options that it takes.
import { Command } from 'commander'
import { z } from 'zod'
import { storedLine } from '../../platform/loopx/changes.ts'
import { GoalId } from '../../platform/loopx/goal.ts'
import { Refusal } from './goal.ts'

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
    .transform(storedLine)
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

const VERBS = {
  start: {
    usage: 'start --objective TEXT --todo TEXT [--todo TEXT ...] [--check COMMAND]',
    meaning: 'Start a goal. While one is under way, add these todos to it.',
    options: Common.extend({
      objective: once(line(MAX_OBJECTIVE_CHARS)),
      todo: newTodos,
      check: once(z.string().trim().max(MAX_NOTE_CHARS, `is longer than ${MAX_NOTE_CHARS} characters`)).optional(),
    }),
  },
  done: {
    usage: 'done --todo N [--evidence TEXT] [--review TEXT]',
    meaning: 'The todo is finished. The evidence says what you checked.',
    options: Reviewed.extend({ todo: label, evidence: note.optional() }),
  },
  progress: {
    usage: 'progress --todo N --note TEXT [--review TEXT]',
    meaning: 'The todo is not finished. The next turn goes on with it, and gets your note.',
    options: Reviewed.extend({ todo: label, note }),
  },
  add: {
    usage: 'add --todo TEXT [--todo TEXT ...]',
    meaning: 'Add todos at the end of the plan.',
    options: Common.extend({ todo: newTodos }),
  },
  reword: {
    usage: 'reword --todo N --text TEXT',
    meaning: 'Change what a todo says.',
    options: Common.extend({ todo: label, text: once(todoText) }),
  },
  drop: {
    usage: 'drop --todo N --reason TEXT',
    meaning: 'The todo is no longer wanted, or cannot be done. Not for one that is merely hard.',
    options: Reviewed.extend({ todo: label, reason: note }),
  },
  explain: {
    usage: 'explain --text TEXT',
    meaning: 'Tell the person that a test is wrong, or why a todo cannot be done. Then drop such a todo.',
    options: Common.extend({ text: note, todo: label.optional() }),
  },
  defer: {
    usage: 'defer --todo N --until TIME',
    meaning: 'The todo must wait until TIME: 20m, 3h, 2d or 2031-01-31T07:30.',
    options: Common.extend({ todo: label, until: note }),
  },
  ask: {
    usage: 'ask --todo N --question TEXT',
    meaning: 'Ask the person. That todo waits for the answer, and the others go on. Without --todo, all of them wait.',
    options: Common.extend({ question: once(todoText), todo: label.optional() }),
  },
  answer: {
    usage: 'answer --text TEXT [--decision approve|decline] [--question N]',
    meaning: "Pass on the person's answer, never your own. A todo that waited for it goes on, or is dropped.",
    options: Common.extend({
      text: note,
      decision: once(z.enum(['approve', 'decline'], 'is neither approve nor decline')).optional(),
      question: label.optional(),
    }),
  },
  review: {
    usage: 'review --text TEXT',
    meaning: 'Say how the work stands against the objective, when asked to.',
    options: Common.extend({ text: note }),
  },
  pause: { usage: 'pause', meaning: 'Stop automatic turns until the person presses Start.', options: Common },
  show: { usage: 'show', meaning: 'The goal and its todos.', options: Common },
}

export type Verb = keyof typeof VERBS
export type Options<V extends Verb> = z.output<(typeof VERBS)[V]['options']>

/** For the model: each verb as a whole line to copy, without the padding of commander's tables. */
export const HELP = [
  ...Object.values(VERBS).map(({ usage, meaning }) => `loopx-goal ${usage}\n    ${meaning}`),
  "Keep the --goal and --turn that a turn's line gives you. Every command is safe to run again.",
].join('\n')

export function verbNamed(word: string): Verb {
  if (Object.hasOwn(VERBS, word)) return word as Verb
  const cancel = word === 'cancel' ? ' Only the person can cancel a goal, by typing /loopx-cancel.' : ''
  throw new Refusal(`there is no verb "${word}".${cancel} The verbs are ${Object.keys(VERBS).join(', ')} and help.`)
}

export function parseOptions<V extends Verb>(verb: V, args: string[]): Options<V> {
  const { usage, options } = VERBS[verb]
  const misuse = (fault: string): Refusal => new Refusal(`${fault}. Nothing was changed. Usage: loopx-goal ${usage}`)
  const command = new Command(verb).configureOutput({ outputError: () => undefined }).exitOverride(() => {
    // commander takes any word for a value, so only the last option can lack one.
    throw misuse(`${args.at(-1)} needs a value`)
  })
  for (const name of Object.keys(options.shape)) {
    command.option(`--${name} <value>`, '', (value, earlier: string[] = []) => [...earlier, value])
  }
  const { operands, unknown } = command.parseOptions(args)
  // Without a value that is joined to the option, which may be a secret.
  if (unknown[0]) throw misuse(`${unknown[0].match(/^--[^=]*|^-./su)} is not an option of ${verb}`)
  if (operands.length > 0) throw misuse(`"${operands[0]}" belongs to no option; quote each text`)
  const parsed = options.safeParse(command.opts())
  if (parsed.success) return parsed.data as Options<V>
  const [issue] = parsed.error.issues
  throw misuse(`--${String(issue?.path[0])} ${issue?.message}`)
}
