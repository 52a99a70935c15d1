// A goal that is born before its conversation. It needs no running DSH. Its task waits verbatim in a private file.

import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { copyFolder } from '../platform/git/copies/copy.ts'
import { checkRoom, type Origin, readOrigin, sizeOfClone } from '../platform/git/copies/making.ts'
import { type Access, newConversationId } from '../platform/host/conversations.ts'
import type { Redact } from '../platform/runtime/index.ts'
import { stateFolder } from '../platform/system/dsh-home.ts'
import { realFolder, replaceFile } from '../platform/system/files.ts'
import { personLanguage } from '../platform/system/language.ts'
import { branchNameOf, MAX_TASK_CHARS } from '../wire/branches/branch.ts'
import { BRANCH_WORDS } from '../wire/branches/words.ts'
import { Failure } from '../wire/failure.ts'
import type { Language } from '../wire/language.ts'
import { writeEvents } from './event-file.ts'
import type { Change, Defaults } from './events.ts'
import { fold } from './fold.ts'
import { type Goal, type Terms, unborn } from './goal.ts'
import { newGoalId } from './life.ts'
import { budgetOf, type Limits } from './limits.ts'
import { goalFolder, taskFileOf } from './paths.ts'
import { readProjectTerms, termEvents } from './project-terms.ts'
import { limitsOf } from './record.ts'
import { describeCheck, describeLimits, TERMS_WORDS } from './terms-text.ts'
import { typedBudget, typedCommand } from './typed/terms.ts'

/** As they were typed. One that is absent or empty stays as it would be. */
export interface TypedTerms {
  check?: string | undefined
  budget?: string | undefined
  setup?: string | undefined
}

export interface QueueRequest {
  task: string
  folder: string
  /** Those of the conversation that queues it. */
  terms?: Terms | undefined
  typed?: TypedTerms | undefined
  access: Access
  /** The Driver's, where one is running. */
  defaults?: Defaults | undefined
  /** Of the conversation that it will get, where a terminal must know that beforehand. */
  sessionId?: string | undefined
  /** For a run from a terminal, which takes no place in the queue. */
  alone?: 'in_place' | 'on_branch' | undefined
}

export interface Queued {
  goal: Goal
  /** What the person is told. */
  lines: string[]
}

export async function enqueue(request: QueueRequest, redact: Redact): Promise<Queued> {
  const { folder, access, defaults, alone } = request
  const task = checkedTask(request.task)
  const origin = alone === 'in_place' ? undefined : await readOrigin(folder)
  if (origin) await checkRoom(await sizeOfClone(origin.original, origin.commit))
  const projectTerms = await readProjectTerms(folder)
  const before = request.terms?.budget?.limits ?? projectTerms.budget ?? defaults?.budget ?? { keepsDefault: true }
  const terms = { ...request.terms, ...readTerms(request.typed ?? {}, before, access, defaults) }
  const text = await redacted(task, redact)
  const id = newGoalId(text, origin?.original ?? folder)
  const project = origin ? copyFolder(id) : realFolder(folder)
  const at = Date.now()
  const termChanges = termEvents(projectTerms, terms)
  const changes: (Change | undefined)[] = [
    defaults && { type: 'defaults', ...defaults },
    ...termChanges,
    await shownCheck(termChanges.find((change) => change.type === 'check')?.command, redact),
    { type: 'said', messageId: randomUUID(), text },
    { type: 'born', goalId: id, project, folder: join(project, origin?.subfolder ?? ''), startedAt: at },
    origin && { type: 'on_branch', branch: { id, original: origin.original, base: origin.commit, from: origin.from } },
    { type: 'queued', access, isAlone: alone && true },
  ]
  const events = changes.flatMap((change) => (change ? { ...change, at } : []))
  const goal = fold(unborn(request.sessionId ?? newConversationId(), 0), events)
  await replaceFile(taskFileOf(goal), task, 0o600)
  writeEvents(goalFolder(stateFolder(), goal.sessionId, goal.seq), events)
  return { goal, lines: describeQueued(goal, origin, personLanguage()) }
}

function checkedTask(typed: string): string {
  const task = typed.trim()
  const { refusals } = BRANCH_WORDS[personLanguage()]
  if (!task) throw new Failure('usage', ...refusals.noTask)
  if (task.length > MAX_TASK_CHARS) throw new Failure('too_large', ...refusals.taskTooLong(MAX_TASK_CHARS))
  return task
}

async function redacted(task: string, redact: Redact): Promise<string> {
  const [text] = (await redact([task])) ?? []
  if (text !== undefined) return text
  throw new Failure(
    'redaction_failed',
    'The task could not be redacted.',
    ({ retry }) => `Run ${retry} to check Python.`,
  )
}

/** The report shows it before the goal has a conversation, whose follower would redact it. */
async function shownCheck(command: string | null | undefined, redact: Redact): Promise<Change | undefined> {
  const [shown] = (command && (await redact([command]))) || []
  return shown ? { type: 'check_redacted', shown } : undefined
}

function readTerms(typed: TypedTerms, before: Limits, { route }: Access, defaults?: Defaults): Terms {
  const [check, setup] = [typedCommand(typed.check ?? ''), typedCommand(typed.setup ?? '')]
  const setting = { before, typedAt: Date.now(), route, prices: defaults?.prices }
  return {
    ...(check !== undefined && { check: { command: check, by: 'person', used: false } }),
    ...(setup !== undefined && { setup: { command: setup } }),
    ...(typed.budget?.trim() && { budget: { limits: typedBudget(typed.budget.trim(), setting), used: false } }),
  }
}

/** Without the commands, which may hold a secret. */
function describeQueued(goal: Goal, origin: Origin | undefined, language: Language): string[] {
  const [words, terms] = [BRANCH_WORDS[language], TERMS_WORDS[language]]
  const { route, permissions } = goal.queue?.access ?? {}
  return [
    origin && words.queued(branchNameOf(goal.id), origin.from, origin.commit.slice(0, 10)),
    origin?.hasUncommittedChanges && words.leftBehind,
    words.access(route?.model, permissions),
    describeCheck(goal, terms),
    (goal.budget ?? goal.defaults) && terms.budget(describeLimits(budgetOf(limitsOf(goal), goal.defaultLimit), terms)),
    goal.setup?.command && origin && words.setsUp,
  ].flatMap((line) => line || [])
}

/** What changes a goal that has not begun. A task is written at once. One whose set-up failed is tried again. */
export async function editOf(
  goal: Goal,
  edit: TypedTerms & { task?: string | undefined },
  redact: Redact,
): Promise<Change[]> {
  if (Object.values(edit).some((typed) => typed?.includes('<REDACTED')))
    throw new Failure('usage', ...BRANCH_WORDS[personLanguage()].refusals.holdsRedacted)
  const { check, budget, setup } = readTerms(edit, limitsOf(goal), goal.queue?.access ?? {}, goal.defaults)
  const task = edit.task === undefined ? undefined : checkedTask(edit.task)
  const text = task && (await redacted(task, redact))
  if (task) await replaceFile(taskFileOf(goal), task, 0o600)
  const changes: (Change | '' | false | undefined)[] = [
    text && { type: 'reworded', text },
    check && { type: 'check', command: check.command, by: 'person' },
    await shownCheck(check?.command, redact),
    budget && { type: 'budget', limits: budget.limits },
    setup && { type: 'setup', command: setup.command },
    goal.state.reason === 'setup_failed' && { type: 'queue_stage', reason: 'queued' },
  ]
  return changes.flatMap((change) => change || [])
}

/** An order that puts `goal` one place earlier or later in `line`. Undefined at either end. */
export function orderAfterMove(line: readonly Goal[], goal: Goal, by: -1 | 1): number | undefined {
  const place = line.findIndex(({ sessionId }) => sessionId === goal.sessionId)
  const [passed, beyond] = [line[place + by]?.queue?.order, line[place + 2 * by]?.queue?.order]
  return place < 0 || passed === undefined ? undefined : (passed + (beyond ?? passed + by)) / 2
}
