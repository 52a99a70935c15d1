import { expect, test } from 'vitest'
import { fold } from '../../src/goal/fold.ts'
import { unborn } from '../../src/goal/goal.ts'
import { refusalOf } from '../../src/goal/question.ts'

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
