import { expect, test } from 'vitest'
import { fold } from '../../src/goal/fold.ts'
import { unborn } from '../../src/goal/goal.ts'
import { questionsClosedByAgent, refusalOf } from '../../src/goal/question.ts'

const todo = { id: 'todo_a' }
const plan = { questions: [{ id: 'q', todoId: todo.id, open: false, declined: true, answer: 'No' }] }
const asked = { type: 'asked', at: 2, questionId: 'q', holds: 'todo' }
const said = (at, messageId = 'm') => ({ type: 'said', at, messageId, text: 'No' })

test.for([
  ['wrote after the question', [asked, said(3)], 'No'],
  ['answered it in the page', [said(3, 'q')], 'No'],
  ['wrote only before it', [said(1), asked], undefined],
  ['was never asked', [said(3)], undefined],
])("a refusal in LoopX's files is the person's or not, if they %s", ([, events, expected]) => {
  expect(refusalOf(fold(unborn('s', 0), events), plan, todo)).toBe(expected)
})

const turn = { type: 'turn', at: 20, start: { seq: 1, time: 10 }, to: 20 }
const closed = { type: 'question_closed', at: 16, questionId: 'q' }

test.for([
  ['in a turn', [asked, closed, turn], 15, 'done', 1],
  ['in a turn, by a person who only wrote before it', [said(1), asked, closed, turn], 15, 'done', 1],
  ['between turns', [asked, closed, turn], 9, 'done', 0],
  ['after the person wrote', [asked, said(10), closed, turn], 15, 'done', 0],
  ['in the page, which the watch saw first', [asked, closed, { ...closed, byPerson: true }, turn], 15, 'done', 0],
  ['with its todo', [asked, closed, turn], 15, 'dropped', 0],
])("a question is the agent's doing or not, if it was closed %s", ([, events, closedAt, state, expected]) => {
  const atEnd = { todos: [{ ...todo, state }], questions: [{ ...plan.questions[0], closedAt }] }
  expect(questionsClosedByAgent(fold(unborn('s', 0), events), atEnd)).toHaveLength(expected)
})
